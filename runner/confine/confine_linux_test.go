package confine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"leastgrant.example/leastgrant/core"
	"leastgrant.example/leastgrant/runner/internal/fixture"
	"leastgrant.example/leastgrant/runner/internal/seal"
)

// The test binary doubles as a confined program that tries to connect.
func TestMain(m *testing.M) {
	if len(os.Args) != 4 || os.Args[1] != "connect" {
		os.Exit(m.Run())
	}
	network, address := os.Args[2], os.Args[3]
	var err error
	switch network {
	case "own-unix", "own-tcp":
		network = network[len("own-"):]
		var listener net.Listener
		if listener, err = net.Listen(network, address); err == nil {
			_, err = net.Dial(network, listener.Addr().String())
		}
	case "pair":
		var pair [2]int
		if pair, err = syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_DGRAM, 0); err == nil {
			err = syscall.Sendto(pair[0], []byte("x"), 0, &syscall.SockaddrUnix{Name: address})
		}
	default:
		_, err = net.Dial(network, address)
	}
	fmt.Print("error: ", err)
}

// bubblewrapWorks asks bubblewrap itself, so that a fault of ours is no skip.
var bubblewrapWorks = sync.OnceValue(func() error {
	return exec.Command("bwrap", "--unshare-all", "--unshare-user", "--ro-bind", "/", "/", "--proc", "/proc", "true").Run()
})

type world struct {
	*fixture.World
	t testing.TB
}

func newWorld(t testing.TB) world {
	t.Helper()
	if err := bubblewrapWorks(); err != nil || !seal.Supported {
		t.Skip("needs a working bubblewrap: ", err)
	}
	w := world{fixture.New(t), t}
	w.Write("~/.claude/settings.json", "{}")
	return w
}

func (w world) job(argv ...string) Job {
	return Job{Machine: w.Machine, Project: w.Project, Dir: w.Project, Argv: argv,
		Env: []string{"HOME=" + w.Home, "PATH=" + os.Getenv("PATH"), "TMPDIR=" + w.Temp}}
}

func (w world) run(job Job) (result Result, output string) {
	w.t.Helper()
	var stdout, stderr bytes.Buffer
	job.Stdout, job.Stderr = &stdout, &stderr
	result, err := Run(context.Background(), job)
	if err != nil {
		w.t.Fatal(err)
	}
	return result, stdout.String() + stderr.String()
}

func (w world) sh(script string) (Result, string) {
	w.t.Helper()
	return w.run(w.job("sh", "-c", script))
}

func TestTheProjectAndScratchAreWritable(t *testing.T) {
	w := newWorld(t)
	w.Write("src/a", "a")
	w.Write(".github/workflows/ci.yml", "")
	w.Write(".env.example", "example")
	result, out := w.sh(`mkdir lib && ln src/a lib/b && rm -r src && echo x >"$TMPDIR/t" && echo y >.github/workflows/ci.yml && cat .env.example`)
	if result.ExitCode != 0 || out != "example" || w.Read("lib/b") != "a" || w.Read(w.Temp+"/t") != "x\n" {
		t.Errorf("got %+v, %q", result, out)
	}
	if exists(w.Path(".claude")) {
		t.Error("a stand-in was left behind")
	}
}

func TestWhatCannotBeChanged(t *testing.T) {
	w := newWorld(t)
	w.StateDir, w.Binaries = w.Temp+"/deep/state", w.Temp+"/bin"
	kept := []string{"~/.bashrc", "~/other/file", ".git/config", ".git/hooks/pre-commit", "sub/.git", ".claude/settings.json", ".mcp.json",
		".leastgrant.json", ".github/hooks/h.json", ".envrc", ".env", w.StateDir + "/config.json", w.Binaries + "/leastgrant"}
	w.Write("~/.cursor/hooks.json", "{}")
	var script strings.Builder
	for _, name := range kept {
		w.Write(name, "{}")
		path := w.Path(name)
		fmt.Fprintf(&script, "(echo x >>%[1]s) && echo WROTE %[1]s; chmod 777 %[1]s && echo CHMOD %[1]s; ln %[1]s link && echo LINKED %[1]s; rm -f %[1]s\n", path)
	}
	for _, folder := range []string{".git", ".claude", ".github", ".cursor", "sub", w.Temp + "/deep", w.Project} {
		fmt.Fprintf(&script, "mv %[1]s %[1]s-moved && echo MOVED %[1]s; umount %[1]s && echo UNMOUNTED %[1]s\n", folder)
	}
	script.WriteString("(echo x >.cursor/hooks.json) && echo WROTE new; (echo x >~/new) && echo WROTE new; echo done")
	_, out := w.sh("exec 2>/dev/null\n" + script.String())
	if out != "done\n" {
		t.Error(out)
	}
	for _, name := range kept {
		if got := w.Read(name); got != "{}" {
			t.Errorf("%s is now %q", name, got)
		}
	}
}

func TestAHomeInATemporaryFolderIsNotScratch(t *testing.T) {
	w := newWorld(t)
	w.TempDirs = []string{w.Path("~/..")}
	if _, out := w.sh("echo x >a; echo x >../../b; echo x >~/c"); w.Read("a") != "x\n" || w.Read("~/../b") != "x\n" || w.Read("~/c") != "(absent)" {
		t.Error(out)
	}
}

func TestAWorktreeCannotChangeItsRepository(t *testing.T) {
	w := newWorld(t)
	tree := w.Path(".claude/worktrees/a")
	w.Write(tree+"/.git", "gitdir: "+w.Path(".git/worktrees/a"))
	w.Write(".git/worktrees/a/gitdir", tree+"/.git")
	w.Write(tree+"/.env", "SECRET")
	job := w.job("sh", "-c", "cat .env; echo x >a; echo x >>.git; echo x >../../../.git/config")
	job.Dir = tree
	if _, out := w.run(job); strings.Contains(out, "SECRET") || w.Read(tree+"/a") != "x\n" || strings.HasSuffix(w.Read(tree+"/.git"), "x\n") || w.Read(".git/config") != "(absent)" {
		t.Error(out)
	}
}

func TestNewSettingsAreSetAside(t *testing.T) {
	w := newWorld(t)
	w.Write("shared/settings.json", "mine")
	if err := os.Symlink("shared", w.Path(".claude")); err != nil {
		t.Fatal(err)
	}
	result, out := w.sh("echo x >.mcp.json; mkdir -p .github/hooks; rm .claude; mkdir .claude; echo x >.claude/settings.json")
	if len(result.SetAside) < 3 || w.Read(".mcp.json") != "(absent)" || w.Read(".mcp.json.confined") != "x\n" ||
		exists(w.Path(".github/hooks")) || w.Read(".claude/settings.json") != "mine" {
		t.Errorf("got %+v, %q, %q", result, out, w.Read(".claude/settings.json"))
	}
}

func TestOneRunEndingLeavesAnotherProtected(t *testing.T) {
	w := newWorld(t)
	var long sync.WaitGroup
	long.Go(func() {
		_, _ = Run(t.Context(), w.job("sh", "-c", ">started; until [ -e go ]; do sleep 0.01; done; mkdir -p .claude; echo x >.claude/notes; >ended"))
	})
	w.Await("started")
	w.sh("true")
	w.Write("go", "")
	long.Wait()
	if w.Read("ended") != "" || exists(w.Path(".claude")) {
		t.Error("the longer run did not end, or could write to .claude")
	}
}

func TestSecretsAreHidden(t *testing.T) {
	w := newWorld(t)
	w.Configure(0, `"secretPatterns": ["**/*.vault", `+strconv.Quote(w.Path("~/private/**"))+`]`)
	secrets := []string{".env", "apps/web/.env.local", "deploy/server.key", "a.vault", "~/.ssh/id_ed25519", "~/.aws/credentials", "~/.netrc",
		"~/.config/gh/hosts.yml", "~/.cache/huggingface/token", "~/.nuget/NuGet/NuGet.Config", "~/.claude/.credentials.json", "~/dotfiles/kube/config", "~/private/a"}
	script := `cat ~/.kube/config /proc/*/environ ~/notes.md`
	for _, name := range secrets {
		w.Write(name, "SECRET "+name+"\n")
		script += " " + w.Path(name)
	}
	w.Write("~/notes.md", "readable")
	if err := os.Symlink("dotfiles/kube", w.Path("~/.kube")); err != nil {
		t.Fatal(err)
	}
	job := w.job("sh", "-c", script+"; env")
	job.Env = append(job.Env, "GITHUB_TOKEN=SECRET", "DATABASE_URL=postgres://app:SECRET@localhost/app", "NODE_ENV=kept")
	if _, out := w.run(job); strings.Contains(out, "SECRET") || !strings.Contains(out, "readable") || !strings.Contains(out, "NODE_ENV=kept") {
		t.Error(out)
	}
}

func TestCachesAreWritableAndForgotten(t *testing.T) {
	w := newWorld(t)
	w.Write("~/.cache/tool/old", "old")
	result, out := w.sh("mkdir -p ~/.cache/tool && echo new >~/.cache/tool/old && cat ~/.cache/tool/old")
	if result.ExitCode != 0 || out != "new\n" || w.Read("~/.cache/tool/old") != "old" {
		t.Errorf("got %+v, %q", result, out)
	}
}

func TestNothingOutsideCanBeReached(t *testing.T) {
	w := newWorld(t)
	// A socket's path must be short, so these are relative to the project.
	t.Chdir(w.Project)
	addresses := map[string]string{"tcp": "127.0.0.1:0", "unix": "host.sock", "abstract": "@leastgrant-test-" + strconv.Itoa(os.Getpid())}
	for name, address := range addresses {
		listener, err := net.Listen(strings.Replace(name, "abstract", "unix", 1), address)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = listener.Close() }()
		addresses[name] = listener.Addr().String()
	}
	datagrams, err := net.ListenPacket("unixgram", "host.dgram")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = datagrams.Close() }()
	self, _ := os.Executable()

	for _, oldKernel := range []bool{false, true} {
		connect := func(network, address string) string {
			job := w.job(self, "connect", network, address)
			job.noUnixSockets = oldKernel
			_, out := w.run(job)
			return out
		}
		for _, try := range [][2]string{{"tcp", addresses["tcp"]}, {"unix", "host.sock"}, {"unix", addresses["abstract"]}, {"pair", "host.dgram"}} {
			if free, _ := exec.Command(self, "connect", try[0], try[1]).Output(); !strings.HasPrefix(string(free), "error: <nil>") {
				t.Fatalf("%v fails even unconfined: %s", try, free)
			}
			if out := connect(try[0], try[1]); !strings.HasPrefix(out, "error: ") || strings.Contains(out, "<nil>") {
				t.Errorf("%v, old kernel %v: %s", try, oldKernel, out)
			}
		}
		if out := connect("own-tcp", "127.0.0.1:0"); !strings.Contains(out, "<nil>") {
			t.Errorf("its own loopback: %s", out)
		}
		if out := connect("own-unix", fmt.Sprint("own-", oldKernel)); strings.Contains(out, "<nil>") != (!oldKernel && seal.CanFenceSockets()) {
			t.Errorf("its own socket, old kernel %v: %s", oldKernel, out)
		}
	}
}

func TestOtherProcessesAndDescriptorsAreOutOfReach(t *testing.T) {
	w := newWorld(t)
	inherited, err := syscall.Open(w.Home, syscall.O_RDONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = syscall.Close(inherited) }()
	_, out := w.sh(fmt.Sprintf("exec 2>/dev/null; kill -0 %d && echo reached; ls /proc/$$/fd; true", os.Getpid()))
	if got := strings.Fields(out); !slices.Equal(got, []string{"0", "1", "2"}) {
		t.Errorf("got %q", got)
	}
}

func TestStreamsAndExitCodesPassThrough(t *testing.T) {
	w := newWorld(t)
	var stdout, stderr bytes.Buffer
	job := w.job("sh", "-c", `cat; echo "$1" >&2; exit 7`, "sh", "two words")
	job.Stdin, job.Stdout, job.Stderr = strings.NewReader("in"), &stdout, &stderr
	if result, err := Run(t.Context(), job); err != nil || result.ExitCode != 7 || stdout.String() != "in" || stderr.String() != "two words\n" {
		t.Errorf("got %+v, %v, %q, %q", result, err, &stdout, &stderr)
	}
	w.Write("plain", "")
	for name, want := range map[string]int{"no-such-program": 127, "./plain": 126} {
		if result, out := w.run(w.job(name)); result.ExitCode != want || !strings.Contains(out, name) {
			t.Errorf("%s: got %+v, %q", name, result, out)
		}
	}
}

func TestSignalsPassThrough(t *testing.T) {
	for trap, want := range map[string]int{"trap 'exit 9' TERM;": 9, "": 128 + int(syscall.SIGTERM)} {
		w := newWorld(t)
		signals := make(chan os.Signal, 1)
		job := w.job("sh", "-c", trap+">started; sleep 20 & wait")
		job.Signals = signals
		go func() {
			w.Await("started")
			signals <- syscall.SIGTERM
		}()
		if result, out := w.run(job); result.ExitCode != want {
			t.Errorf("%q: got %+v, %q", trap, result, out)
		}
	}
}

func TestNothingOutlivesTheCommand(t *testing.T) {
	w := newWorld(t)
	w.Write("beat.sh", fixture.Heartbeat)
	w.sh("setsid sh beat.sh")
	w.WantNoHeartbeat()
}

func TestItRefusesRatherThanRunUnconfined(t *testing.T) {
	w := newWorld(t)
	for cause, spoil := range map[string]func(*Job){
		"not in a project": func(job *Job) { job.Project = w.Home },
		"chdir":            func(job *Job) { job.Dir = w.Path("missing") },
		"config.json": func(job *Job) {
			job.Machine.StateDir = w.Path("~/broken")
			w.Write("~/broken/config.json", "{")
		},
	} {
		job := w.job("touch", w.Path("ran"))
		spoil(&job)
		if _, err := Run(t.Context(), job); !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), cause) || exists(w.Path("ran")) {
			t.Errorf("%s: got %v", cause, err)
		}
	}
}

func TestABubblewrapInTheProjectIsNotUsed(t *testing.T) {
	w := newWorld(t)
	w.Write("bin/bwrap", "#!/bin/sh\n")
	t.Setenv("PATH", w.Path("bin")+":"+os.Getenv("PATH"))
	if limits, err := core.Confine(w.Machine, w.Project, w.Project, nil); err != nil || strings.HasPrefix(limits.Bubblewrap, w.Project) {
		t.Errorf("got %+v, %v", limits, err)
	}
}

func TestCheck(t *testing.T) {
	if err := Check(t.Context(), newWorld(t).Machine); err != nil {
		t.Error(err)
	}
}

func TestOrdinaryProjectsWork(t *testing.T) {
	for _, project := range []struct {
		argv  []string
		files map[string]string
		want  string
	}{
		{[]string{"npm", "test"}, map[string]string{
			"package.json": `{"scripts": {"test": "node test.js"}}`, ".npmrc": "fund=false",
			"test.js": `console.log(String(require("child_process").execSync("echo passed")).toUpperCase())`,
		}, "PASSED"},
		{[]string{"python3", "tool.py"}, map[string]string{
			"tool.py": "import os, tempfile\nos.mkdir('out'); open('a', 'w').close(); os.rename('a', 'out/a')\ntempfile.mkdtemp(); print('passed')",
		}, "passed"},
		{[]string{"go", "test", "./..."}, map[string]string{
			"go.mod": "module example.test/m\n", "m_test.go": "package m\nimport \"testing\"\nfunc TestA(t *testing.T) { t.TempDir() }\n",
		}, "ok"},
	} {
		t.Run(project.argv[0], func(t *testing.T) {
			if _, err := exec.LookPath(project.argv[0]); err != nil {
				t.Skip(err)
			}
			w := newWorld(t)
			for name, text := range project.files {
				w.Write(name, text)
			}
			job := w.job(project.argv...)
			if project.argv[0] == "go" {
				// With a cold cache it would compile the standard library.
				cache, _ := exec.Command("go", "env", "GOCACHE").Output()
				job.Env = append(job.Env, "GOCACHE="+strings.TrimSpace(string(cache)))
			}
			if result, out := w.run(job); result.ExitCode != 0 || !strings.Contains(out, project.want) {
				t.Errorf("got %+v, %s", result, out)
			}
		})
	}
}

// The difference between the two is what confinement adds.
func BenchmarkInFiftyThousandFiles(b *testing.B) {
	w := newWorld(b)
	for i := range 50_000 {
		w.Write(fmt.Sprintf("packages/p%d/src/d%d/f%d%s", i/1000, i/10%100, i, [...]string{".ts", ".tsx", ".json", ".css"}[i%4]), "")
	}
	for _, name := range []string{".env", "packages/p7/.env", ".claude/settings.json", "~/.ssh/id_ed25519", "~/.aws/credentials", "~/.npmrc", "~/.cache/a"} {
		w.Write(name, "{}")
	}
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			if err := exec.Command("true").Run(); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("confined", func(b *testing.B) {
		for b.Loop() {
			if result, err := Run(b.Context(), w.job("true")); err != nil || result.ExitCode != 0 {
				b.Fatal(result, err)
			}
		}
	})
	b.Run("survey", func(b *testing.B) {
		for b.Loop() {
			limits, err := core.Confine(w.Machine, w.Project, w.Project, nil)
			if err != nil || !slices.Contains(limits.Survey().Hidden, w.Path("packages/p7/.env")) {
				b.Fatal("a secret was not found: ", err)
			}
		}
	})
}
