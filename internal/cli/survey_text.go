package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/shardgen/shardgen/internal/tool/survey"
)

const (
	surveyBarWidth     = 16
	surveyPatternWidth = 22
)

func (r surveyResult) print(w io.Writer) {
	if r.Keys == 0 {
		fmt.Fprintln(w, "There are no keys in this database.")
		return
	}
	r.printHeading(w)
	fmt.Fprintln(w, "PATTERN\tKEYS\tMEMORY\t\tKIND\tESTIMATE")
	var saved int64
	for _, p := range r.Patterns {
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%s\n", cutTo(shown(p.Pattern), surveyPatternWidth), roughly(grouped(p.Keys), p.Margin),
			measured(p.Bytes, p.Margin), r.bar(p), cmp.Or(string(p.Kind), "-"), estimateOf(p))
		if p.Gains {
			saved += max(0, p.Bytes-p.Estimate)
		}
	}
	if o := r.Others; o.Patterns > 0 {
		fmt.Fprintf(w, "(%s more)\t%s\t%s\t%s\t\t\n", grouped(int64(o.Patterns)), grouped(o.Keys), measured(o.Bytes, 0), r.bar(survey.Pattern{Bytes: o.Bytes}))
	}
	fmt.Fprintln(w)
	for _, p := range r.Patterns {
		if p.Note != "" {
			fmt.Fprintf(w, "%s: %s\n", shown(p.Pattern), shownSentence(p.Note))
		}
	}
	r.printUnaccounted(w)
	switch {
	case len(r.Next) == 0:
		fmt.Fprintln(w, "No pattern would gain a tenth or more.")
		return
	case saved > 0:
		fmt.Fprintf(w, "Shardgen would save about %s, or %.0f%%: the dots in the bars.\n", byteSize(saved), 100*float64(saved)/float64(r.Bytes))
	}
	fmt.Fprintf(w, "To infer a schema for a pattern:\n  %s\n", strings.Join(r.Next, "\n  "))
}

func (r surveyResult) printHeading(w io.Writer) {
	amount := ". They take %s.\n\n"
	if r.Sampled < r.Keys {
		amount = ". All of them take about %s.\n\n"
		fmt.Fprintf(w, "Sampled %s of %s keys", grouped(r.Sampled), grouped(r.Keys))
	} else {
		fmt.Fprintf(w, "Looked at all %s keys", grouped(r.Keys))
	}
	if r.Bytes == 0 {
		fmt.Fprint(w, ". The server denies MEMORY USAGE, so their memory is unknown.\n\n")
		return
	}
	fmt.Fprintf(w, amount, byteSize(r.Bytes))
}

// printUnaccounted says so if the sample explains much less memory than the server's data takes.
func (r surveyResult) printUnaccounted(w io.Writer) {
	const slack = 4 << 20
	if r.Sampled < r.Keys && r.Bytes > 0 && r.Dataset > r.Bytes+r.Bytes/4+slack {
		fmt.Fprintf(w, "The server's data takes %s. The rest is in other databases, or in a few\n"+
			"large keys that the sample missed; --sample %d looks at every key.\n", byteSize(r.Dataset), r.Keys+r.Keys/10)
	}
}

// bar draws a pattern's memory against the largest: what would stay as #, and what would be saved as dots.
func (r surveyResult) bar(p survey.Pattern) string {
	largest := max(r.Patterns[0].Bytes, r.Others.Bytes, 1)
	length := func(bytes int64) int { return int(math.Ceil(surveyBarWidth * float64(bytes) / float64(largest))) }
	stays := length(p.Bytes)
	if p.Gains {
		stays = min(stays, length(p.Estimate))
	}
	return strings.Repeat("#", stays) + strings.Repeat(".", length(p.Bytes)-stays)
}

func estimateOf(p survey.Pattern) string {
	if !p.Gains {
		return "no gain"
	}
	return measured(p.Estimate, p.EstimateMargin)
}

func measured(bytes int64, margin float64) string {
	switch {
	case bytes == 0:
		return unknownFigure
	case margin == 0:
		return byteSize(bytes)
	}
	return fmt.Sprintf("%s ±%.0f%%", byteSize(bytes), 100*margin)
}

func roughly(figure string, margin float64) string {
	if margin > 0 {
		return "~" + figure
	}
	return figure
}

// cutTo takes out the middle of a text that has more than some characters.
func cutTo(text string, width int) string {
	if runes := []rune(text); len(runes) > width {
		start := (width - len("...")) / 2
		return string(runes[:start]) + "..." + string(runes[len(runes)-(width-len("...")-start):])
	}
	return text
}
