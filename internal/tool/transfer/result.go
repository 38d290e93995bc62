package transfer

import "github.com/shardgen/shardgen/internal/tool/tabular"

const faultsKept = 10

// Result is the outcome of one reading of a file. Rows are counted, not keys: of a key that repeats,
// the last row stays.
type Result struct {
	Match
	HeaderLine int              `json:"header_line"`
	Above      int              `json:"lines_above_header,omitempty"`
	Rounded    map[string]int64 `json:"rounded,omitempty"`
	Trimmed    int64            `json:"trimmed_cells,omitempty"`
	Warnings   []string         `json:"warnings,omitempty"`

	// Repeats counts the rows whose key an earlier row had. If Sampled is set, that is an estimate.
	Repeats int64 `json:"repeated_keys,omitempty"`
	Sampled bool  `json:"repeats_estimated,omitempty"`

	Rows   int64   `json:"rows"`     // that were read, bad ones included
	Bad    int64   `json:"bad_rows"` // that have a problem in the file
	Faults []Fault `json:"faults,omitempty"`

	Written int64 `json:"written"`
	Refused int64 `json:"refused,omitempty"`         // valid rows that the server did not store
	Unknown int64 `json:"outcome_unknown,omitempty"` // valid rows that it may have stored

	// NextLine is set when a load stopped early. Every row before that line is written. Unless there
	// are Refused or Unknown rows, no row from that line on is written.
	NextLine int `json:"next_line,omitempty"`
}

// A Fault is one of the first few bad rows.
type Fault struct {
	Line   int    `json:"line"`
	Column string `json:"column,omitempty"`
	Error  string `json:"error"`

	Row *tabular.RowError `json:"-"`
}

func (res *Result) addFault(bad *tabular.RowError) {
	res.Bad++
	if len(res.Faults) < faultsKept {
		res.Faults = append(res.Faults, Fault{bad.Line, bad.Column, tabular.Brief(bad.Err.Error()), bad})
	}
}

// describe copies what a reader has found out about its file.
func (res *Result) describe(r *Reader) {
	res.Match = r.Match
	res.HeaderLine = r.table.Line
	res.Above = r.table.Above
	res.Rounded = r.records.Rounded()
	res.Trimmed = r.table.Trimmed
	res.Warnings = r.warnings()
	res.Repeats = r.keyLog.repeats
	res.Sampled = r.keyLog.finder.OneIn() > 1
}
