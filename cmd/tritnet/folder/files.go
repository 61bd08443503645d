package folder

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// temporary begins the name of a file that is still being written.
const temporary = ".tritnet-"

// ownTemporary begins the names of those that this computer writes.
var ownTemporary = sync.OnceValue(func() string {
	host, _ := os.Hostname() // without a name, it only tidies more
	return temporary + digest([]byte(host))[:8] + "-"
})

// Refusal says that a folder does not hold what a command needs. Other errors are those of the file system.
type Refusal struct{ error }

// Refuse returns a Refusal.
func Refuse(format string, args ...any) error { return Refusal{fmt.Errorf(format, args...)} }

// Path returns the path of a file within the folder, whose name has slashes.
func (f *Folder) Path(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

// put writes a file atomically. A durable one is also synced to the disk.
func (f *Folder) put(name string, durable bool, data []byte) error {
	return f.putBy(os.Rename, name, durable, data)
}

// renameNew renames a file unless the target exists. Without hard links, it is a plain rename.
func renameNew(from, to string) error {
	if err := os.Link(from, to); err != nil && !errors.Is(err, fs.ErrExist) {
		return os.Rename(from, to)
	}
	_ = os.Remove(from) // if this fails, removeAbandoned removes it later
	return nil
}

func (f *Folder) putBy(rename func(from, to string) error, name string, durable bool, data []byte) error {
	if !filepath.IsLocal(name) {
		return Refuse("%s would lie outside %s", name, f.dir)
	}
	target := f.Path(name)
	for tries := 1; ; tries++ {
		partial := f.Path(ownTemporary() + rand.Text())
		err := os.MkdirAll(filepath.Dir(target), 0o777)
		if err == nil {
			err = f.writeFile(partial, durable, data)
		}
		if err == nil {
			err = rename(partial, target)
		}
		if err == nil {
			break
		}
		// Another process may have removed the file or its folder. NFS then calls it stale.
		_ = os.Remove(partial)
		if tries == 3 || !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ESTALE) {
			return cannotWrite(target, cmp.Or(danglingLink(target), err))
		}
	}
	if durable {
		syncNames(filepath.Dir(target))
	}
	return nil
}

func writeFile(path string, durable bool, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err == nil && durable {
		err = file.Sync()
	}
	return cmp.Or(err, file.Close())
}

// syncNames makes a rename durable where the system can, which Windows cannot.
func syncNames(dir string) {
	if d, err := os.Open(dir); err == nil {
		_, _ = d.Sync(), d.Close()
	}
}

// update writes a file unless it already holds the data.
func (f *Folder) update(name string, durable bool, data []byte) error {
	if f.holds(name, data) {
		return nil
	}
	// Windows refuses to replace a file that is open, as it is when another shard has just written the same.
	if err := f.put(name, durable, data); err != nil && !f.holds(name, data) {
		return err
	}
	return nil
}

func (f *Folder) holds(name string, data []byte) bool {
	old, err := os.ReadFile(f.Path(name))
	return err == nil && bytes.Equal(old, data)
}

func cannotWrite(target string, err error) error {
	for inner := err; inner != nil; inner = errors.Unwrap(inner) {
		err = inner // without the name of the temporary file
	}
	return fmt.Errorf("cannot write %s: %w", target, err)
}

// remove deletes a file of ours, and the folders that this leaves empty.
func (f *Folder) remove(name string) error {
	if !filepath.IsLocal(name) {
		return nil
	}
	if err := os.Remove(f.Path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for dir := path.Dir(name); dir != "." && syscall.Rmdir(f.Path(dir)) == nil; { // os.Remove would also delete a link to a full folder
		dir = path.Dir(dir)
	}
	return nil
}

func isTemporary(e fs.DirEntry) bool { return strings.HasPrefix(e.Name(), temporary) }

// isIncidental reports whether a file leaves a folder as good as empty: it is hidden, or one that systems leave about.
func isIncidental(e fs.DirEntry) bool {
	return strings.HasPrefix(e.Name(), ".") || slices.Contains([]string{"thumbs.db", "desktop.ini", "lost+found"}, strings.ToLower(e.Name()))
}

// danglingLink refuses a path that leads through a link to nothing. The system would only say that the file exists.
func danglingLink(path string) error {
	for path = filepath.Clean(path); gone(path) && filepath.Dir(path) != path; {
		path = filepath.Dir(path)
	}
	target, notLink := os.Readlink(path)
	if _, err := os.Stat(path); notLink == nil && errors.Is(err, fs.ErrNotExist) {
		return Refuse("%s is a link to %s, which does not exist; make that folder, or remove the link", path, target)
	}
	return nil
}

func indented[T any](v T) []byte {
	text, err := json.MarshalIndent(v, "", " ")
	if err != nil {
		panic(err)
	}
	return append(text, '\n')
}

func readJSON[T any](path string, into *T) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return Refuse("%s is damaged (%v); restore it from a copy", path, err)
	}
	return nil
}
