package main

import (
	"bytes"
	"fmt"
	"html"
	"maps"
	"slices"
	"strings"
)

// The chart has no background, and its colours stand out from white and from near black alike.
const (
	ink, accent = "#767d86", "#2a7de1"

	chartWidth, labelWidth, barWidth, lineHeight = 720, 200, 440, 24
)

// chart draws bytes an entry, with each suite on a scale of its own.
func chart(outcomes []outcome) []byte {
	var body bytes.Buffer
	y := 0
	text := func(x int, attributes, s string) {
		fmt.Fprintf(&body, "<text x=\"%d\" y=\"%d\" %s>%s</text>\n", x, y, attributes, html.EscapeString(s))
	}
	for _, o := range outcomes {
		if !o.charted {
			continue
		}
		y += lineHeight
		text(8, `font-weight="bold"`, "Bytes an entry: "+o.about)
		longest := max(1e-9, slices.Max(slices.Collect(maps.Values(o.bytes))))
		for _, who := range o.contenders {
			y += lineHeight
			colour := ink
			length := max(1, int(barWidth*o.bytes[who]/longest))
			if strings.HasPrefix(who, shardgen) {
				colour = accent
			}
			fill := fmt.Sprintf("fill=%q", colour)
			text(labelWidth, fill+` text-anchor="end"`, who)
			fmt.Fprintf(&body, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"16\" rx=\"2\" %s/>\n", labelWidth+8, y-13, length, fill)
			text(labelWidth+14+length, fill, fmt.Sprintf("%.3g", o.bytes[who]))
		}
		y += lineHeight / 2
	}
	return document("Bytes of Redis memory an entry", y, &body)
}

func document(title string, height int, body *bytes.Buffer) []byte {
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img" font-family="sans-serif" font-size="14" fill="%s">
<title>%s</title>
%s</svg>
`, chartWidth, height, ink, title, body)
}
