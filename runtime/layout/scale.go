package layout

import (
	"math"
	"time"
)

// DecimalCode is for generated code. It returns the code of the decimal v, where scale is 10^Places,
// and whether v is in range.
func DecimalCode(v, scale float64, lo, hi int64) (uint64, bool) {
	x := scaleForRounding(v, scale)
	code, ok := scaledCode(int64(x), lo, hi)
	// Outside the range only zero itself fits, not what rounds to it.
	return code, ok && math.Abs(x) < 1<<63 && (lo <= 0 && hi >= 0 || code != 0 || v == 0)
}

// SmallDecimalCode is for generated code. It is a [DecimalCode] that the compiler inlines, for a range
// that holds zero and lies within ±2^52.
func SmallDecimalCode(v, scale float64, lo, hi int64) (uint64, bool) {
	v = scaleForRounding(v, scale)
	return uint64(int64(v) + (hi-lo+1)&(int64(v)>>63)), float64(lo-1) < v && v < float64(hi+1)
}

// scaleForRounding returns v times scale, moved away from zero by the float just below a half, so that
// truncating the result gives what math.Round would. The conversion keeps the product from being fused
// with that sum.
func scaleForRounding(v, scale float64) float64 {
	return float64(v*scale) + math.Copysign(0.5-0x1p-54, v)
}

func scaledCode(n, lo, hi int64) (uint64, bool) {
	switch {
	case lo <= 0 && hi >= 0: // with no branch on the sign, which cannot be predicted
		return uint64(n + (hi-lo+1)&(n>>63)), lo <= n && n <= hi
	case n == 0:
		return 0, true
	}
	return uint64(n-lo) + 1, lo <= n && n <= hi
}

// DecimalOf is for generated code. It returns the value of a decimal's code, times 10^Places.
func DecimalOf(code uint64, lo, hi int64) int64 {
	switch {
	case code != 0 && (lo > 0 || hi < 0):
		return int64(code) + lo - 1
	case code != 0 && code > uint64(hi):
		return int64(code) - (hi - lo + 1)
	}
	return int64(code)
}

// TimeCode is for generated code. It returns the [Time] code of t, and whether t is in range.
func TimeCode(t time.Time, unit time.Duration, lo, hi int64) (uint64, bool) {
	if t.IsZero() {
		return 0, true
	}
	n, ok := ticks(t, unit)
	return uint64(n-lo) + 1, ok && lo <= n && n <= hi
}

// TimeOf is for generated code. It returns the time, in UTC, that a [Time] code stands for.
func TimeOf(code uint64, unit time.Duration, lo int64) time.Time {
	if code == 0 {
		return time.Time{}
	}
	n := int64(code) + lo - 1
	if unit >= time.Second {
		return time.Unix(n*int64(unit/time.Second), 0).UTC()
	}
	perSecond := int64(time.Second / unit)
	return time.Unix(n/perSecond, n%perSecond*int64(unit)).UTC()
}

// ticks counts whole units since 1970, rounding down, and reports whether the count fits an int64.
func ticks(t time.Time, unit time.Duration) (int64, bool) {
	seconds := t.Unix()
	if unit >= time.Second {
		length := int64(unit / time.Second)
		if seconds%length < 0 {
			return seconds/length - 1, true
		}
		return seconds / length, true
	}
	perSecond := int64(time.Second / unit)
	part := int64(t.Nanosecond()) / int64(unit)
	n := seconds*perSecond + part
	// If n has overflowed, it lies in another second.
	whole := n / perSecond
	if n%perSecond < 0 {
		whole--
	}
	return n, whole == seconds
}
