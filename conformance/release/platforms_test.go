//go:build release

package release

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// Compiling for another platform takes minutes, and what breaks there is a name
// that only Linux has. Checking the types finds that in seconds.
func TestOtherPlatformsHaveEveryName(t *testing.T) {
	top, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	// Only our own function bodies are checked, so errors elsewhere mean nothing.
	parse := func(files *token.FileSet, name string, text []byte) (*ast.File, error) {
		file, err := parser.ParseFile(files, name, text, parser.SkipObjectResolution)
		if err == nil && (!strings.HasPrefix(name, top+"/") || strings.HasPrefix(name, top+"/.")) {
			for _, declaration := range file.Decls {
				if function, ok := declaration.(*ast.FuncDecl); ok {
					function.Body = nil
				}
			}
		}
		return file, err
	}
	for _, platform := range [][]string{{"GOOS=darwin", "GOARCH=arm64"}, {"GOOS=windows", "GOARCH=amd64"}, {"GOOS=linux", "GOARCH=arm64"}} {
		ours, err := packages.Load(&packages.Config{
			Mode: packages.LoadAllSyntax &^ packages.NeedTypesInfo, Dir: top, Env: append(os.Environ(), platform...), ParseFile: parse,
		}, "work")
		if err != nil || len(ours) == 0 {
			t.Fatalf("%s: %d packages: %v", platform, len(ours), err)
		}
		for _, p := range ours {
			for _, problem := range p.Errors {
				t.Errorf("%s: %v", platform, problem)
			}
		}
	}
}
