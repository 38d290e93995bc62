package main

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/examples/visitors/traffic"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

const visitors = 10_000

// figure returns the number that follows a row's label and what skip matches.
func figure(t *testing.T, report, label, skip string) int {
	t.Helper()
	match := regexp.MustCompile(`(?m)^  ` + label + skip + ` +(\d+)`).FindStringSubmatch(report)
	if match == nil {
		t.Fatalf("no figure for %q in\n%s", label, report)
	}
	n, _ := strconv.Atoi(match[1])
	return n
}

func tally() map[string]int {
	days := map[traffic.UserID]uint{}
	for ago := range daysAWeek {
		for id := range signIns(visitors, ago) {
			days[id] |= 1 << ago
		}
	}
	want := map[string]int{"set": visitors, "unique": visitors, "on any day": len(days)}
	for _, mask := range days {
		want["today"] += int(mask & 1)
		switch mask {
		case 1:
			want["today only"]++
		case 1<<daysAWeek - 1:
			want["on every day"]++
		}
	}
	return want
}

func checkedReport(t *testing.T, url string) string {
	var out strings.Builder
	if err := run(t.Context(), &out, url, visitors); err != nil {
		t.Fatal(err)
	}
	for label, want := range tally() {
		if got := figure(t, out.String(), label, ""); got != want {
			t.Errorf("%s: got %d, want %d", label, got, want)
		}
	}
	if got := figure(t, out.String(), "hll", ""); got < visitors*0.97 || got > visitors*1.03 {
		t.Errorf("the hll counted %d of %d", got, visitors)
	}
	return out.String()
}

func TestCountsMatchATally(t *testing.T) {
	t.Run("embedded", func(t *testing.T) { checkedReport(t, "") })
	t.Run("redis", func(t *testing.T) {
		srv := redistest.Start(t)
		report := checkedReport(t, "redis://"+srv.Addr)
		bytes := func(kind string) int { return figure(t, report, kind, `.*%`) }
		if bytes("set") <= bytes("unique") || bytes("unique") <= bytes("hll") {
			t.Errorf("each kind should take less memory than the one before:\n%s", report)
		}
		if left, err := srv.Client().DBSize(t.Context()).Result(); left != 0 || err != nil {
			t.Errorf("%d keys are left, %v", left, err)
		}
	})
}

func TestVisitorsAreBounded(t *testing.T) {
	for _, n := range []int{-1, 0, maxVisitors + 1} {
		if err := run(t.Context(), t.Output(), "", n); err == nil || !strings.Contains(err.Error(), "from 1 to 10000000") {
			t.Errorf("%d visitors: got %v", n, err)
		}
	}
}
