package tabular

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	clockForm = regexp.MustCompile(`(?i)(?:T|,?\s+(?:at\s+)?)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?` +
		`\s*(?:([ap])\.?m\.?)?\s*(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?(?: UTC)?)?$`)
	weekday  = regexp.MustCompile(`(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+`)
	dateForm = regexp.MustCompile(`(?i)^(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?([-/., ]+)(\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+(\d{1,4})\.?$`)
)

// Time reads a date, with or without a time of day and an offset: 2024-01-31, 2024/1/31, 31.01.2024,
// 1/31/2024 3:04 PM, 31 Jan 2024, January 31st, 2024. A date with points has its day first unless Dates
// says otherwise. A year of two digits, from 1969 to 2068, needs Dates. The result is in UTC.
func (s Spelling) Time(cell string) (time.Time, error) {
	if t, err := time.Parse(time.RFC3339, cell); err == nil {
		return t.UTC(), nil
	}
	d, clock := splitTime(cell)
	date := cmp.Or(d.dayFirst, d.monthFirst)
	switch order := cmp.Or(s.Dates, s.orders); {
	case date.IsZero():
		return time.Time{}, notTime(cell)
	case d.shortYear && s.Dates == 0:
		return time.Time{}, fmt.Errorf("%q is %w: write the year in full, or pass --dates dmy or --dates mdy if it comes last and is from 1969 to 2068", cell, ErrAmbiguous)
	case s.Dates == DayFirst && d.dayFirst.IsZero() || s.Dates == MonthFirst && d.monthFirst.IsZero():
		return time.Time{}, fmt.Errorf("%q is not a date in the order %s", cell, s.Dates)
	case d.dayFirst.IsZero() || d.monthFirst.IsZero() || d.dayFirst.Equal(d.monthFirst):
	case order == MonthFirst:
		date = d.monthFirst
	case order != DayFirst && (order != 0 || !d.dotted):
		return time.Time{}, fmt.Errorf("%q is %w: pass --dates dmy for %s, or --dates mdy for %s",
			cell, ErrAmbiguous, d.dayFirst.Format("2 January"), d.monthFirst.Format("January 2"))
	}
	return atClock(cell, date, clock, cmp.Or(s.Zone, time.UTC))
}

// LearnTime notes the order of day and month that a cell of a column of times shows, if it shows one.
func (s *Spelling) LearnTime(cell string) {
	if len(cell) > 4 && digits(cell[:4]) {
		return
	}
	switch d, _ := splitTime(cell); {
	case !d.dayFirst.IsZero() && d.monthFirst.IsZero():
		s.orders |= DayFirst
	case d.dayFirst.IsZero() && !d.monthFirst.IsZero():
		s.orders |= MonthFirst
	}
}

func notTime(cell string) error {
	return fmt.Errorf("%.60q is not a date or a time: write it like 2024-01-31 or 2024-01-31T15:04:05Z", cell)
}

// dates are the readings of a date, each zero if there is no such day.
type dates struct {
	dayFirst, monthFirst time.Time
	shortYear, dotted    bool
}

// splitTime returns the readings of a cell's date, and the groups of its clockForm or nil.
func splitTime(cell string) (d dates, clock []string) {
	cell = strings.Join(strings.Fields(cell), " ")
	if clock = clockForm.FindStringSubmatch(cell); clock != nil {
		cell = strings.TrimSuffix(cell, clock[0])
	}
	match := dateForm.FindStringSubmatch(weekday.ReplaceAllString(cell, ""))
	if match == nil {
		return dates{}, nil
	}
	a, b, year := match[1], match[3], match[4]
	if len(a) == 4 && digits(a) {
		only := day(a, b, year)
		return dates{dayFirst: only, monthFirst: only}, clock
	}
	if d.shortYear = len(year) == 2; d.shortYear {
		year = map[bool]string{true: "19", false: "20"}[year >= "69"] + year
	}
	d.dayFirst, d.monthFirst, d.dotted = day(year, b, a), day(year, a, b), match[2][0] == '.'
	if !digits(a) || !digits(b) {
		d.dayFirst = cmp.Or(d.dayFirst, d.monthFirst)
		d.monthFirst = d.dayFirst
	}
	return d, clock
}

// day returns the zero time if there is no such day.
func day(year, month, day string) time.Time {
	if strings.EqualFold(month, "sept") {
		month = "sep"
	}
	for _, layout := range []string{"2006 1 2", "2006 Jan 2", "2006 January 2"} {
		if t, err := time.Parse(layout, year+" "+month+" "+day); err == nil {
			return t
		}
	}
	return time.Time{}
}

func atClock(cell string, date time.Time, clock []string, zone *time.Location) (time.Time, error) {
	if clock == nil {
		clock = make([]string, 1+clockForm.NumSubexp())
	}
	hour, minute, second, nanos := atoi(clock[1]), atoi(clock[2]), atoi(clock[3]), atoi((clock[4] + "000000000")[:9])
	if hour > 23 || minute > 59 || second > 59 || clock[5] != "" && hour > 12 {
		return time.Time{}, notTime(cell)
	}
	if clock[5] != "" {
		hour = hour%12 + map[string]int{"p": 12, "P": 12}[clock[5]]
	}
	if offset := clock[6]; offset != "" {
		zone = time.UTC
		if offset[0] == '+' || offset[0] == '-' {
			hhmm := strings.ReplaceAll(strings.Fields(offset)[0], ":", "") + "00"
			zone = time.FixedZone("", atoi(offset[:1]+"1")*(atoi(hhmm[1:3])*3600+atoi(hhmm[3:5])*60))
		}
	}
	return time.Date(date.Year(), date.Month(), date.Day(), hour, minute, second, nanos, zone).UTC(), nil
}

// atoi is for digits that a pattern matched, or none.
func atoi(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}
