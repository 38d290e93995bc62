package fieldtext

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/shardgen/shardgen/runtime/layout"
)

// A label is one value of an enum.
type label struct {
	code uint32
	text string
}

// A labelKey is a text in the table of one parent code. The parent of a plain enum is 0.
type labelKey struct {
	parent uint32
	text   string
}

// A labelIndex finds an enum's labels by their text.
type labelIndex struct {
	exact  map[labelKey][]label // also has former and retired labels
	folded map[labelKey][]label // by [fold]
}

func indexLabels(enum *layout.Labels) labelIndex {
	if enum == nil {
		return labelIndex{}
	}
	index := labelIndex{exact: map[labelKey][]label{}, folded: map[labelKey][]label{}}
	for _, table := range enum.Tables {
		for code, former := range table.Was {
			for _, text := range former {
				index.exact[labelKey{table.Parent, text}] = []label{{code, text}}
			}
		}
		for i, text := range table.Labels {
			current := label{uint32(i + 1), text}
			index.exact[labelKey{table.Parent, text}] = []label{current}
			if !slices.Contains(table.Retired, current.code) {
				key := labelKey{table.Parent, fold(text)}
				index.folded[key] = append(index.folded[key], current)
			}
		}
	}
	return index
}

// find returns the label with exactly that text, or else the labels with the same fold.
func (index labelIndex) find(parent uint32, text string) []label {
	if found := index.exact[labelKey{parent, text}]; found != nil {
		return found
	}
	return index.folded[labelKey{parent, fold(text)}]
}

// fold removes letter case, outer spaces, and the differences between Unicode's ways to write one letter.
func fold(text string) string { return strings.ToLower(norm.NFKC.String(strings.TrimSpace(text))) }
