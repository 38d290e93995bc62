package main

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

var story = regexp.MustCompile(`(?s)1\. .*layout v1, capacity 2000: 2000 profiles` +
	`.*2\. .*layout v1, .*migration pending.*verified` +
	`.*3\. .*2000 profiles convert` +
	`.*4\. .*layout v2, capacity 2000: 2000 profiles.*layout mismatch` +
	`.*5\. .*layout v2, capacity 20000: 20000 profiles` +
	`.*6\. .*logins: (\d+) by v1, (\d+) by v2, (\d+) stored; verified users: 1\n`)

func checkDeploy(t *testing.T, url string) {
	t.Helper()
	var out strings.Builder
	if err := run(t.Context(), &out, url); err != nil {
		t.Fatalf("%v after\n%s", err, &out)
	}
	match := story.FindStringSubmatch(out.String())
	if match == nil {
		t.Fatalf("want a match for %s in\n%s", story, &out)
	}
	older, _ := strconv.Atoi(match[1])
	newer, _ := strconv.Atoi(match[2])
	if older == 0 || newer == 0 || strconv.Itoa(older+newer) != match[3] {
		t.Errorf("the logins do not add up in\n%s", &out)
	}
}

func TestNoLoginIsLost(t *testing.T) {
	t.Run("embedded", func(t *testing.T) { checkDeploy(t, "") })
	t.Run("redis", func(t *testing.T) {
		srv := redistest.Start(t)
		checkDeploy(t, "redis://"+srv.Addr)
		if left, err := srv.Client().DBSize(t.Context()).Result(); left != 0 || err != nil {
			t.Errorf("%d keys are left, %v", left, err)
		}
	})
}
