package tabular_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// spellingOf returns the spelling of a file with that separator, which has shown those cells.
func spellingOf(t *testing.T, separator string, seen ...string) tabular.Spelling {
	t.Helper()
	s := open(t, "a"+separator+"b\n").Spelling
	for _, cell := range seen {
		s.LearnNumber(cell)
		s.LearnTime(cell)
	}
	return s
}

// expect takes a want that starts with "!" for part of an error.
func expect(t *testing.T, cell, got string, err error, want string) {
	t.Helper()
	if part, fails := strings.CutPrefix(want, "!"); fails && (err == nil || !strings.Contains(err.Error(), part)) || !fails && (err != nil || got != want) {
		t.Errorf("%q: got %q, %v; want %s", cell, got, err, want)
	}
}

func TestNumbersWithOneReading(t *testing.T) {
	for cell, want := range map[string]string{
		"12": "12", "+12": "12", "-1.5": "-1.5", "−1,5": "-1.5", "(7)": "-7", ".5": "0.5", ",5": "0.5", "0,123": "0.123",
		"1234,567": "1234.567", "1,234.5": "1234.5", "1.234,5": "1234.5", "1,234,567": "1234567", "1.234.567": "1234567",
		"1 234,5": "1234.5", "1\u00a0234": "1234", "1\u202f234.5": "1234.5", "1'234": "1234", "1_000": "1000",
		"12,34,567": "1234567", "1,5E-3": "1.5e-3", "1E+21": "1e21",
		"": "!not a number", ".": "!not a number", "1,2,3": "!not a number", "12 34": "!not a number", "5%": "!not a number",
		"$5": "!not a number", "0x10": "!not a number", "--1": "!not a number", "1.2.2024": "!not a number", "1,23,4567": "!not a number",
	} {
		for _, separator := range []string{",", ";"} {
			got, err := spellingOf(t, separator).Number(cell)
			expect(t, cell, got, err, want)
		}
	}
}

func TestNumbersWithTwoReadings(t *testing.T) {
	const ambiguous = "!ambiguous: pass --decimal point for"
	for _, c := range []struct {
		spelling            tabular.Spelling
		cell, number, whole string
	}{
		{spellingOf(t, ","), "1.234", "1.234", "!pass --decimal comma"},
		{spellingOf(t, ","), "1,234", ambiguous, "1234"},
		{spellingOf(t, ",", "2.5"), "1,234", "1234", "1234"},
		{spellingOf(t, ",", "2,5"), "1.234", ambiguous, "1234"},
		{spellingOf(t, ";"), "1.234", ambiguous, ambiguous},
		{spellingOf(t, "\t"), "1,234", ambiguous, ambiguous},
		{spellingOf(t, ";", "2,5"), "1.234", "1234", "1234"},
		{spellingOf(t, ";", "2,5"), "1,234", "1.234", "!not a whole number"},
		{spellingOf(t, ";", "2.5"), "1.000", "1.000", "1"},
		{spellingOf(t, ";", "2,5", "2.5"), "1.234", ambiguous, ambiguous},
		{tabular.Spelling{DecimalMark: tabular.Comma}, "1.234", "1234", "1234"},
		{tabular.Spelling{DecimalMark: tabular.Comma}, "1.5", "!with a decimal comma", "!with a decimal comma"},
		{tabular.Spelling{}, "1.23457E+11", "1.23457e11", "!may have lost digits"},
	} {
		got, err := c.spelling.Number(c.cell)
		expect(t, c.cell, got, err, c.number)
		got, err = c.spelling.Whole(c.cell)
		expect(t, c.cell, got, err, c.whole)
	}
}

func TestTimes(t *testing.T) {
	none, dmy, mdy := tabular.Spelling{}, tabular.Spelling{Dates: tabular.DayFirst}, tabular.Spelling{Dates: tabular.MonthFirst}
	east := tabular.Spelling{Zone: time.FixedZone("", 3600)}
	for _, c := range []struct {
		spelling tabular.Spelling
		want     string
		cells    []string
	}{
		{none, "2024-01-31T00:00:00Z", []string{"2024-01-31", "2024/1/31", "31.01.2024", "31/1/2024", "1/31/2024", "31-Jan-2024",
			"31 JANUARY 2024", "Jan. 31, 2024", "Wednesday, January 31st, 2024", "1/31/2024 12:00 AM"}},
		{none, "2024-01-31T15:04:00Z", []string{"2024-01-31T15:04:00Z", "2024-01-31 15:04", "2024-01-31T15:04:00", "1/31/2024 3:04\u202fPM",
			"2024-01-31 16:34:00+01:30", "2024-01-31 10:04:00-05", "Wed, 31 Jan 2024 15:04:00 GMT", "2024-01-31 15:04:00 +0000 UTC"}},
		{none, "2024-01-31T15:04:05.25Z", []string{"31.01.2024 15:04:05,25"}},
		{east, "2024-01-31T15:04:00Z", []string{"2024-01-31 16:04", "2024-01-31 15:04Z"}},
		{none, "2024-02-02T00:00:00Z", []string{"02/02/2024"}},
		{none, "2024-02-01T00:00:00Z", []string{"01.02.2024", "Feb 1 2024"}},
		{dmy, "2024-02-01T00:00:00Z", []string{"01/02/2024", "1/2/24", "1-Feb-24", "2024-02-01"}},
		{mdy, "2024-01-02T00:00:00Z", []string{"01/02/2024", "01.02.2024"}},
		{spellingOf(t, ",", "31/01/2024"), "2024-02-01T00:00:00Z", []string{"01/02/2024"}},
		{spellingOf(t, ",", "01/31/2024"), "2024-01-02T00:00:00Z", []string{"01/02/2024"}},
		{spellingOf(t, ",", "01/31/2024", "31/01/2024"), "!ambiguous", []string{"01/02/2024"}},
		{none, "!pass --dates dmy for 1 February, or --dates mdy for January 2", []string{"01/02/2024"}},
		{none, "!write the year in full", []string{"31/01/24"}},
		{mdy, "!not a date in the order mdy", []string{"31/01/2024"}},
		{none, "!not a date or a time", []string{"2023-02-29", "45322", "2024-01-31 25:00", "2024-01-31 13:00 PM", "2024-01-31 10:00 EST", "soon"}},
	} {
		for _, cell := range c.cells {
			got, err := c.spelling.Time(cell)
			expect(t, cell, got.Format(time.RFC3339Nano), err, c.want)
		}
	}
}

func TestBools(t *testing.T) {
	for cell, want := range map[string]string{"TRUE": "true", "Yes": "true", "y": "true", "1": "true", "False": "false", "NO": "false", "0": "false", "2": "!not true or false"} {
		got, err := tabular.Bool(cell)
		expect(t, cell, strconv.FormatBool(got), err, want)
	}
}

func TestGuard(t *testing.T) {
	for text, want := range map[string]string{
		"Oslo": "Oslo", "'s-Hertogenbosch": "'s-Hertogenbosch", "a\nb": "a\nb", `"a"`: `"a"`, "=1+1": "'=1+1", "-x": "'-x", "@a": "'@a",
		"+1": "'+1", "'=1": "''=1", `'"a"`: `''"a"`, "\t=1": `'"\t=1"`, "a ": `'"a "`, "\x1b[2J": `'"\x1b[2J"`, "\xff": `'"\xff"`,
	} {
		if got := tabular.Guard(text); got != want || tabular.Unguard(got) != text {
			t.Errorf("%q: got %q and back %q, want %q", text, got, tabular.Unguard(got), want)
		}
	}
}

func FuzzCells(f *testing.F) {
	for _, cell := range []string{"-1.234,5e3", "Jan 2, 2024 3:04:05.6 pm +01:00", `''"=a"`} {
		f.Add(cell)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		if guarded := tabular.Guard(cell); tabular.Unguard(guarded) != cell || strings.IndexAny(guarded, "=+-@\t\r") == 0 {
			t.Errorf("guarded as %q", guarded)
		}
		if number, err := (tabular.Spelling{}).Number(cell); err == nil {
			if _, err := strconv.ParseFloat(number, 64); err != nil && !strings.Contains(err.Error(), "range") {
				t.Error(err)
			}
		}
		if at, err := (tabular.Spelling{}).Time(cell); err == nil && at.Location() != time.UTC {
			t.Errorf("%v is not in UTC", at)
		}
	})
}
