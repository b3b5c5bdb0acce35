package games

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"chat2048/store"
)

// source parses the Go files under a directory, without their tests.
func source(t *testing.T, dir string) (*token.FileSet, []*ast.File) {
	positions := token.NewFileSet()
	var files []*ast.File
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
		files = append(files, file)
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("%d files in %s: %v", len(files), dir, err)
	}
	return positions, files
}

// kinds reads the constants of [store.Kind] from the source, so that a new one is noticed.
func kinds(t *testing.T) map[string]store.Kind {
	positions, files := source(t, "../../../store")
	files = slices.DeleteFunc(files, func(f *ast.File) bool { return f.Name.Name != "store" })
	withoutImports := types.Config{IgnoreFuncBodies: true, Error: func(error) {}} // the kinds need none
	pkg, _ := withoutImports.Check("store", positions, files, nil)
	found := map[string]store.Kind{}
	for _, name := range pkg.Scope().Names() {
		if c, ok := pkg.Scope().Lookup(name).(*types.Const); ok && c.Type().String() == "store.Kind" {
			value, _ := strconv.Atoi(c.Val().String())
			found[name] = store.Kind(value)
		}
	}
	if found["DuelGame"] != store.DuelGame {
		t.Fatalf("the kinds were read as %v", found)
	}
	return found
}

func TestEveryKindHasTerms(t *testing.T) {
	for name, kind := range kinds(t) {
		if terms := kind.Terms(); !terms.Ranked && !terms.Daily && !terms.InMatch {
			t.Errorf("%s has no terms by which its result counts", name)
		}
	}
}

func TestNoCodeComparesKinds(t *testing.T) {
	all := kinds(t)
	positions, files := source(t, "../../..")
	for _, file := range files {
		for node := range ast.Preorder(file) {
			for _, operand := range compared(node) {
				name, _ := strings.CutPrefix(types.ExprString(operand), "store.")
				if _, isKind := all[name]; isKind {
					t.Errorf("%s: ask its Terms, and do not compare with %s", positions.Position(operand.Pos()), name)
				}
			}
		}
	}
}

// compared returns the operands of a comparison, or the values of a case.
func compared(node ast.Node) []ast.Expr {
	switch n := node.(type) {
	case *ast.BinaryExpr:
		return []ast.Expr{n.X, n.Y}
	case *ast.CaseClause:
		return n.List
	}
	return nil
}
