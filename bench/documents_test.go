package main

import (
	"strings"
	"testing"
)

func TestDocuments(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"documents: packages, typed": ", zstd | 200 | ",
		"documents: packages, raw":   "\n| packages, raw JSON | a key each | 200 | ",
		"documents: cities":          "\n| cities | a key each | 270 | ",
		"documents: lists":           "\n| lists of 20 items | a LIST each | 200 | ",
		"peak of train: 400":         "\n| 400 | 360 | ",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantAll(t, tiny(t, "-only", name, "-cities", ""), want)
		})
	}
}

func TestADocumentTargetJudgesTheLargerFigure(t *testing.T) {
	t.Parallel()
	target := documentTarget{bytes: 100, share: 0.5}
	for f, want := range map[footprint]bool{
		{rivalBytes: 200, bulk: 90, singly: 100}: true,
		{rivalBytes: 900, bulk: 90, singly: 101}: false,
		{rivalBytes: 170, bulk: 90}:              false,
	} {
		if _, _, holds := target.judge(f); holds != want {
			t.Errorf("%+v: got %v", f, holds)
		}
	}
}

func TestAWrongExportFails(t *testing.T) {
	t.Parallel()
	const a, b = `{"key":"a","value":"01"}` + "\n", `{"key":"b","value":"02"}` + "\n"
	rows := []rawRow{{"a", "01"}, {"b", "02"}}
	if err := sameRows([]byte(b+a), rows); err != nil {
		t.Error(err)
	}
	for _, exported := range []string{a, a + b + b, a + strings.Replace(b, "02", "03", 1)} {
		if sameRows([]byte(exported), rows) == nil {
			t.Errorf("%q passed", exported)
		}
	}
}
