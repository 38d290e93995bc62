package lock

import (
	"maps"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/codebook"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// codebooks writes each codebook that some layout has. They come last, since each has thousands of lines.
func (w *writer) codebooks(collections []*Collection) {
	byHash := map[string]*layout.Codebook{}
	for _, c := range collections {
		for _, v := range c.Versions {
			if book := v.Layout.Codebook; book != nil {
				byHash[book.Hash] = book
			}
		}
	}
	hashOf := func(book *layout.Codebook) string { return book.Hash }
	writeList(w, "codebooks", slices.Collect(maps.Values(byHash)), hashOf, w.codebook)
}

func (w *writer) codebook(book *layout.Codebook) {
	w.heading(settings{}.text("hash", book.Hash).with(true, "text", "|"))
	for line := range strings.Lines(book.Text) {
		w.WriteString("      " + line)
	}
}

// codebook reads one of the list of codebooks.
func (r *reader) codebook(n *source.Node) {
	o := object(n, "hash", "text")
	hash := o.text(required, "hash")
	text := o.text(required, "text")
	if !r.intact() {
		return
	}
	file, err := codebook.ParseChecked(text, hash)
	if err != nil {
		n.Errorf("the codebook: %v", err)
		return
	}
	r.codebooks[hash] = file.Codebook()
}

// codebookOf returns the codebook that a version names, or nil.
func (r *reader) codebookOf(o mapping) *layout.Codebook {
	hash := o.text(optional, "codebook")
	if hash != "" && r.codebooks[hash] == nil && r.intact() {
		o.Get("codebook").Errorf("no codebook has the hash %s", source.Quote(hash))
	}
	return r.codebooks[hash]
}
