package configs

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/tritnet/tritnet/configs/internal/tree"
)

// filePath names another file. It becomes absolute, so that the resolved configuration can be saved anywhere.
type filePath struct{ path *string }

func (f filePath) read(r *reader, name string, n *tree.Node) error {
	if n.Kind != tree.Scalar {
		return mistake(name, n, n.Mismatch("the path of a file"))
	}
	path := strings.TrimSpace(n.Text)
	if path == "" {
		return mistake(name, n, errors.New("the path is empty; name a file"))
	}
	if inFile := n.Line > 0; inFile && !filepath.IsAbs(path) {
		path = filepath.Join(r.dir, path)
	}
	var err error
	*f.path, err = filepath.Abs(path)
	r.paths[n] = *f.path
	return mistake(name, n, err)
}

func (f filePath) write() *tree.Node { return tree.Text(*f.path) }

// commonFolder returns the deepest folder that holds every path in some values, with a separator at its end.
func (r *reader) commonFolder(values []*tree.Node) string {
	common, first := "", true
	for _, v := range values {
		for n := range v.All() {
			path, ok := r.paths[n]
			if !ok {
				continue
			}
			if first {
				common, _ = filepath.Split(path)
				first = false
			}
			for !strings.HasPrefix(path, common) {
				common, _ = filepath.Split(common[:len(common)-1])
			}
		}
	}
	return common
}
