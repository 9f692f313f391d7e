package cli_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// check runs "leastgrant check" in a new project, in a new home.
func check(t *testing.T, args ...string) string {
	home := t.TempDir()
	project := filepath.Join(home, "project")
	if err := os.MkdirAll(filepath.Join(project, ".git"), 0o700); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("leastgrant", append([]string{"check"}, args...)...)
	cmd.Dir, cmd.Env = project, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("check %q: %v", args, err)
	}
	return string(out)
}

func TestTheReadmeShowsRealAnswers(t *testing.T) {
	readme, err := os.ReadFile("../README.md")
	if err != nil {
		t.Fatal(err)
	}
	shown := regexp.MustCompile("(?s)\\$ leastgrant check '(.*?)'\n(.*?)```").FindStringSubmatch(string(readme))
	if shown == nil {
		t.Fatal("the README shows no check")
	}
	if got := check(t, shown[1]); got != shown[2] {
		t.Errorf("the README shows:\n%s\nbut the output is:\n%s", shown[2], got)
	}

	rows := regexp.MustCompile("(?m)^\\| `(.*)` \\| (allow|ask|deny|stand-aside) \\|").FindAllStringSubmatch(string(readme), -1)
	if len(rows) < 5 {
		t.Fatalf("found only %d examples", len(rows))
	}
	for _, row := range rows {
		var verdict struct{ Response string }
		if err := json.Unmarshal([]byte(check(t, "--json", strings.ReplaceAll(row[1], `\|`, "|"))), &verdict); err != nil || verdict.Response != row[2] {
			t.Errorf("%s: got %q (%v), and the README says %s", row[1], verdict.Response, err, row[2])
		}
	}
}
