package compat

import (
	"encoding/binary"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

// A program of the first release may share a store with today's, and must be able to read its writes.
func TestV1IsWhatTodayWrites(t *testing.T) {
	srv := redistest.Start(t)
	fillV1(t, srv)
	today := takeSnapshot(t, srv.Client())
	saveIfAsked(t, today.String())
	same(t, steady(t, withoutGuards(today)), steady(t, withoutGuards(readSnapshot(t, v1Store))))
}

// withoutGuards removes the one way in which two finished moves may differ. For an absent old shard, the
// first release leaves a tombstone and empty successors, and today's leaves a guard and no successors.
// Package linearize shows that the first release works beside both.
func withoutGuards(d snapshot) snapshot {
	finished := func(k key) bool {
		return strings.HasPrefix(k.name, "migrated:accounts:") || strings.HasPrefix(k.name, "resharded:accounts:")
	}
	d.keys = slices.DeleteFunc(d.keys, func(k key) bool { return finished(k) && k.kind == "hash" && len(k.items) == 1 })
	for i, k := range d.keys {
		if finished(k) && k.kind == "list" && len(k.items) == 1 {
			d.keys[i].kind = "string"
		}
	}
	return d
}

var (
	movedTag     = regexp.MustCompile(`"tag":"(\w+)"[^{}]*"number":(\d+)`)
	byChance     = regexp.MustCompile(`"(stamp|store|revision|since)":"?\w+"?`)
	blobHead     = regexp.MustCompile(`^(\w+) (\d+) (\d+ \d+) \w+$`)
	blobLeaf     = regexp.MustCompile(`^(files|drafts)::.*,\d+$`)
	bucketMarker = regexp.MustCompile(`^\d+:`)
	rankState    = regexp.MustCompile(`^([rb][wc])\w{12}$`)
)

// steady returns a snapshot's keys as text, without what differs between two runs. What is random is
// blanked, and a deadline that counts from the write becomes a number of days. Reading the frozen
// store holds those parts to their meaning.
func steady(t *testing.T, d snapshot) []string {
	days := func(ms int64) int64 { return int64(math.Round(float64(ms-d.recorded) / 86_400_000)) }
	number := func(text string) int64 { return got(strconv.ParseInt(text, 10, 64)).in(t) }
	var random []string // pairs of a random name and what stands for it
	for i := range d.keys {
		k := &d.keys[i]
		if k.expires > 0 && !strings.HasPrefix(k.name, "visitors:") && !strings.HasPrefix(k.name, "caps:") {
			k.expires = days(k.expires)
		}
		for _, item := range k.items {
			last := &item[len(item)-1]
			switch head := blobHead.FindStringSubmatch(*last); {
			case strings.HasSuffix(k.name, ":meta:manifest"):
				for _, moved := range movedTag.FindAllStringSubmatch(*last, -1) {
					random = append(random, moved[1], "MOVE"+moved[2])
				}
				*last = byChance.ReplaceAllString(*last, `"$1":?`)
			case strings.HasPrefix(k.name, "sessions:") && item[0] == "+":
				*last = fmt.Sprint(days(10 * number(*last)))
			case strings.HasPrefix(k.name, "sessions:") && item[0] != "":
				ticks := binary.BigEndian.Uint64([]byte("\x00\x00\x00" + (*last)[:5]))
				*last = fmt.Sprint(days(10*int64(ticks)), " ", (*last)[5:])
			case head != nil:
				random = append(random, head[1], "VERSION")
				*last = head[3]
				if head[2] != "0" {
					*last += fmt.Sprint(" for ", days(number(head[2])))
				}
			case blobLeaf.MatchString(k.name):
				*last = (*last)[:len(*last)-8] // the checksum depends on the version's id
			case bucketMarker.MatchString(*last) && len(*last) == strings.Index(*last, ":")+1+8:
				*last = (*last)[:len(*last)-8] // the stamp
			case item[0] == "-Inf":
				*last = rankState.ReplaceAllString(*last, "$1")
			}
		}
	}
	text := strings.NewReplacer(random...).Replace(snapshot{keys: d.keys}.String())
	return slices.Sorted(strings.SplitSeq(strings.TrimSpace(text), "\n\n"))
}
