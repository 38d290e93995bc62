package main

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"strings"
)

const (
	contrast = "#d9730d"

	// A panel is one server's plot, with its title above and the lengths below.
	panelHeight, plotTop, plotHeight = 270, 44, 190
	plotLeft, plotWidth, plotMargin  = 56, 580, 22
	captionHeight                    = 28
)

// A panel draws one curve, as shares of the memory of a key each.
type panel struct {
	curve
	svg     *bytes.Buffer
	top     float64
	highest float64 // the share at the top of the plot
}

// curveChart draws a panel for each curve, all on the same scales.
func curveChart(curves []curve) []byte {
	highest := 1.0
	for _, c := range curves {
		for _, p := range c.points {
			highest = max(highest, p.hashes/p.keyEach, p.buckets()/p.keyEach)
		}
	}
	var body bytes.Buffer
	for i, c := range curves {
		panel{c, &body, float64(i * panelHeight), math.Ceil(4*highest) / 4}.draw()
	}
	height := len(curves)*panelHeight + captionHeight
	label(&body, plotLeft+plotWidth/2, float64(height-12), `text-anchor="middle"`, "Bytes a value, on a logarithmic scale")
	return document("Redis memory of a map, as a share of a key each", height, &body)
}

func label(svg *bytes.Buffer, x, y float64, attributes, s string) {
	fmt.Fprintf(svg, "<text x=\"%.1f\" y=\"%.1f\" %s>%s</text>\n", x, y, attributes, html.EscapeString(s))
}

func (p panel) x(length int) float64 {
	lengths := curveLengths()
	shortest := float64(lengths[0])
	longest := float64(lengths[len(lengths)-1])
	along := math.Log(float64(length)/shortest) / math.Log(longest/shortest)
	return plotLeft + plotMargin + along*(plotWidth-2*plotMargin)
}

func (p panel) y(share float64) float64 { return p.top + plotTop + plotHeight*(1-share/p.highest) }

func (p panel) draw() {
	label(p.svg, 8, p.top+lineHeight, `font-weight="bold"`, p.server+": memory as a share of a key each")
	p.axes()
	p.line("hashes", contrast, func(w weights) float64 { return w.hashes })
	p.line("buckets", accent, weights.buckets)
	for _, at := range p.points {
		share := at.buckets() / at.keyEach
		label(p.svg, p.x(at.length)+4, p.y(share)+18, `text-anchor="middle" font-size="11" fill="`+accent+`"`, percent(share))
	}
}

// percent has a decimal place only where rounding could hide which side of 100% a share is on.
func percent(share float64) string {
	if share != 1 && math.Abs(share-1) < 0.015 {
		return fmt.Sprintf("%.1f%%", 100*share)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

func (p panel) axes() {
	step := math.Ceil(p.highest/2) / 4
	for share := 0.0; share <= p.highest; share += step {
		p.rule(share, `stroke-opacity="0.2"`)
		label(p.svg, plotLeft-6, p.y(share)+4, `text-anchor="end" font-size="12"`, percent(share))
	}
	p.rule(1, `stroke-width="1.5" stroke-dasharray="6 4"`)
	label(p.svg, plotLeft+6, p.y(1)-6, `text-anchor="start"`, "a key each")
	for _, at := range p.points {
		label(p.svg, p.x(at.length), p.y(0)+18, `text-anchor="middle" font-size="12"`, strings.TrimSuffix(byteCount(at.length), " bytes"))
	}
}

func (p panel) rule(share float64, attributes string) {
	fmt.Fprintf(p.svg, "<path d=\"M%d %.1fh%d\" stroke=%q %s/>\n", plotLeft, p.y(share), plotWidth, ink, attributes)
}

// line joins the points that have a figure, and puts its name beside the last.
func (p panel) line(name, colour string, bytes func(weights) float64) {
	var corners []string
	var x, y float64
	for _, at := range p.points {
		if bytes(at.weights) == 0 {
			continue
		}
		x = p.x(at.length)
		y = p.y(bytes(at.weights) / at.keyEach)
		corners = append(corners, fmt.Sprintf("%.1f,%.1f", x, y))
		fmt.Fprintf(p.svg, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=%q/>\n", x, y, colour)
	}
	if len(corners) == 0 {
		return
	}
	fmt.Fprintf(p.svg, "<polyline points=%q fill=\"none\" stroke=%q stroke-width=\"2\"/>\n", strings.Join(corners, " "), colour)
	label(p.svg, x+plotMargin+6, y+4, `fill="`+colour+`"`, name)
}
