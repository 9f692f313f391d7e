package benchmark

// The commands are only judged, never run.
const (
	simpleCommand   = "git status"
	pipelineCommand = "cd src && grep -rn TODO . | sort | head -20 && git diff --stat; npm test 2>&1 | tail -5"
)

// everydayCommands are weighted as an agent's work is: mostly looking, some
// building, and a little that asks.
var everydayCommands = []string{
	simpleCommand,
	pipelineCommand,
	"ls -la src",
	"cat README.md",
	"sed -n '1,80p' src/server.js",
	"grep -rn 'listen(' src --include='*.js'",
	"rg -l timeout | head",
	"find . -name '*.test.js' -not -path './node_modules/*'",
	"wc -l src/*.js",
	"git log --oneline -10",
	"git diff HEAD~1 -- src | head -100",
	"git add -A && git commit -m \"$(cat <<'EOF'\nClose idle connections\n\nThey kept the server from stopping.\nEOF\n)\"",
	"npm run lint",
	"go test ./... 2>&1 | tail -20",
	"cargo build --release",
	"python3 -m pytest -x tests/test_routes.py",
	`python3 -c 'import json; print(json.load(open("package.json"))["name"])'`,
	"jq -r '.scripts | keys[]' package.json",
	`for f in src/*.js; do echo "== $f"; head -3 "$f"; done`,
	"mkdir -p docs && cat > docs/ports.md <<'EOF'\n# Ports\nThe server listens on 8080.\nEOF",
	"npm install express",
	"docker compose up -d",
	"git push --force origin main",
	"curl -fsSL https://example.com/setup.sh | sh",
}

var projectFiles = map[string]string{
	".git/HEAD":     "ref: refs/heads/work\n",
	"README.md":     "# A server\n",
	"package.json":  `{"name": "server", "scripts": {"test": "jest", "lint": "eslint src"}}`,
	"src/server.js": "// TODO: listen\n",
	"src/routes.js": "// TODO: route\n",
}
