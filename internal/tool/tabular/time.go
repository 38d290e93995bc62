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
	// The groups are the hour, minute, second, fraction, a or p, and offset.
	clockPattern = regexp.MustCompile(`(?i)(?:T|,?\s+(?:at\s+)?)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?` +
		`\s*(?:([ap])\.?m\.?)?\s*(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?(?: UTC)?)?$`)
	weekdayPattern = regexp.MustCompile(`(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+`)
	// The groups are the first part, the separator after it, the second part and the third.
	datePattern = regexp.MustCompile(`(?i)^(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?([-/., ]+)(\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+(\d{1,4})\.?$`)
)

// Time reads a date, with or without a time of day and an offset: 2024-01-31, 2024/1/31, 31.01.2024,
// 1/31/2024 3:04 PM, 31 Jan 2024, January 31st, 2024. A date with points has its day first unless Dates
// says otherwise. A year of two digits, from 1969 to 2068, needs Dates. The result is in UTC.
func (s Spelling) Time(cell string) (time.Time, error) {
	if t, err := time.Parse(time.RFC3339, cell); err == nil {
		return t.UTC(), nil
	}
	readings, clock := splitTime(cell)
	date, err := s.chooseDate(cell, readings)
	if err != nil {
		return time.Time{}, err
	}
	return atClock(cell, date, clock, cmp.Or(s.Zone, time.UTC))
}

// chooseDate picks one of the readings of a cell's date.
func (s Spelling) chooseDate(cell string, d dates) (time.Time, error) {
	order := cmp.Or(s.Dates, s.orders)
	switch {
	case d.dayFirst.IsZero() && d.monthFirst.IsZero():
		return time.Time{}, notTime(cell)
	case d.shortYear && s.Dates == 0:
		return time.Time{}, fmt.Errorf("%q is %w: write the year in full, or pass --dates dmy or --dates mdy if it comes last and is from 1969 to 2068", cell, ErrAmbiguous)
	case s.Dates == DayFirst && d.dayFirst.IsZero() || s.Dates == MonthFirst && d.monthFirst.IsZero():
		return time.Time{}, fmt.Errorf("%q is not a date in the order %s", cell, s.Dates)
	case d.dayFirst.IsZero() || d.monthFirst.IsZero() || d.dayFirst.Equal(d.monthFirst):
		return cmp.Or(d.dayFirst, d.monthFirst), nil
	case order == MonthFirst:
		return d.monthFirst, nil
	case order == DayFirst || order == 0 && d.dotted:
		return d.dayFirst, nil
	}
	return time.Time{}, fmt.Errorf("%q is %w: pass --dates dmy for %s, or --dates mdy for %s",
		cell, ErrAmbiguous, d.dayFirst.Format("2 January"), d.monthFirst.Format("January 2"))
}

// LearnTime notes the order of day and month that a cell of a column of times shows, if it shows one.
func (s *Spelling) LearnTime(cell string) { s.orders |= OrderOf(cell) }

// OrderOf returns the order in which alone a cell is a date, or else 0.
func OrderOf(cell string) Order {
	if len(cell) > 4 && digits(cell[:4]) {
		return 0
	}
	switch d, _ := splitTime(cell); {
	case !d.dayFirst.IsZero() && d.monthFirst.IsZero():
		return DayFirst
	case d.dayFirst.IsZero() && !d.monthFirst.IsZero():
		return MonthFirst
	}
	return 0
}

func notTime(cell string) error {
	return fmt.Errorf("%.60q is not a date or a time: write it like 2024-01-31 or 2024-01-31T15:04:05Z", cell)
}

// dates are the readings of a date, each zero if there is no such day.
type dates struct {
	dayFirst, monthFirst time.Time
	shortYear, dotted    bool
}

// splitTime returns the readings of a cell's date, and the groups of its clockPattern or nil.
func splitTime(cell string) (d dates, clock []string) {
	const longest = 200
	if len(cell) > longest {
		return dates{}, nil
	}
	cell = strings.Join(strings.Fields(cell), " ")
	clock = clockPattern.FindStringSubmatch(cell)
	if clock != nil {
		cell = strings.TrimSuffix(cell, clock[0])
	}
	match := datePattern.FindStringSubmatch(weekdayPattern.ReplaceAllString(cell, ""))
	if match == nil {
		return dates{}, nil
	}
	first, second := match[1], match[3]
	third := match[4]
	if len(first) == 4 && digits(first) {
		only := day(first, second, third)
		return dates{dayFirst: only, monthFirst: only}, clock
	}
	year := fullYear(third)
	d = dates{
		dayFirst:   day(year, second, first),
		monthFirst: day(year, first, second),
		shortYear:  year != third,
		dotted:     match[2][0] == '.',
	}
	if !digits(first) || !digits(second) { // a month's name leaves only one reading
		d.dayFirst = cmp.Or(d.dayFirst, d.monthFirst)
		d.monthFirst = d.dayFirst
	}
	return d, clock
}

// fullYear puts a year of two digits in the range from 1969 to 2068.
func fullYear(year string) string {
	switch {
	case len(year) != 2:
		return year
	case year >= "69":
		return "19" + year
	}
	return "20" + year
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

// atClock returns the time on a date that the groups of clockPattern give, or midnight if clock is nil.
func atClock(cell string, date time.Time, clock []string, zone *time.Location) (time.Time, error) {
	if clock == nil {
		clock = make([]string, 1+clockPattern.NumSubexp())
	}
	hour := atoi(clock[1])
	minute := atoi(clock[2])
	second := atoi(clock[3])
	nanos := atoi((clock[4] + "000000000")[:9])
	half := strings.ToLower(clock[5]) // "a" or "p" on a clock of 12 hours
	if hour > 23 || minute > 59 || second > 59 || half != "" && hour > 12 {
		return time.Time{}, notTime(cell)
	}
	switch half {
	case "a":
		hour %= 12
	case "p":
		hour = hour%12 + 12
	}
	if offset := clock[6]; offset != "" {
		zone = zoneOf(offset)
	}
	return time.Date(date.Year(), date.Month(), date.Day(), hour, minute, second, nanos, zone).UTC(), nil
}

// zoneOf reads an offset that clockPattern matched, such as Z, +01, -0530 or +05:30 UTC.
func zoneOf(offset string) *time.Location {
	if offset[0] != '+' && offset[0] != '-' {
		return time.UTC
	}
	hhmm := strings.ReplaceAll(strings.Fields(offset[1:])[0], ":", "") + "00"
	seconds := atoi(hhmm[:2])*3600 + atoi(hhmm[2:4])*60
	if offset[0] == '-' {
		seconds = -seconds
	}
	return time.FixedZone("", seconds)
}

// atoi reads digits that a pattern matched. It returns 0 for a group that matched nothing.
func atoi(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}
