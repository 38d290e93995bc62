package transfer

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/shardgen/shardgen/runtime/layout"
)

type label struct {
	code uint32
	text string
}

// labels finds an enum's labels. In its keys the code is the parent's.
type labels struct{ exact, folded map[label][]label }

func labelsOf(enum *layout.Labels) labels {
	if enum == nil {
		return labels{}
	}
	l := labels{map[label][]label{}, map[label][]label{}}
	for _, table := range enum.Tables {
		for code, former := range table.Was {
			for _, text := range former {
				l.exact[label{table.Parent, text}] = []label{{code, text}}
			}
		}
		for i, text := range table.Labels {
			own, folded := label{uint32(i + 1), text}, label{table.Parent, fold(text)}
			l.exact[label{table.Parent, text}] = []label{own}
			if !slices.Contains(table.Retired, own.code) {
				l.folded[folded] = append(l.folded[folded], own)
			}
		}
	}
	return l
}

// find returns the label that is the text, or else those that have the same fold.
func (l labels) find(parent uint32, text string) []label {
	if found := l.exact[label{parent, text}]; found != nil {
		return found
	}
	return l.folded[label{parent, fold(text)}]
}

// fold also takes away outer spaces, and the differences between Unicode's ways to write one letter.
func fold(text string) string { return strings.ToLower(norm.NFKC.String(strings.TrimSpace(text))) }
