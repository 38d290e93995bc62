package cli

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/shardgen/shardgen/internal/format/codebook"
)

func TestTrainReplacesACodebookHoweverItWasSaved(t *testing.T) {
	book, err := codebook.Parse(`"new"`)
	if err != nil {
		t.Fatal(err)
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("mean: 3\r\n\"old\"\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for _, old := range []string{"", "\ufeffmean: 3\r\n", wide, "<<<<<<< HEAD\n\"old\"\n=======\n"} {
		path := filepath.Join(t.TempDir(), "n.codebook")
		if err := os.WriteFile(path, []byte(old), 0o600); err != nil {
			t.Fatal(err)
		}
		err := writeCodebook(path, book.Text())
		if got, _ := os.ReadFile(path); err != nil || string(got) != book.Text() {
			t.Errorf("%q became %q, %v", old, got, err)
		}
	}
}
