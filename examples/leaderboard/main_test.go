package main

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/examples/leaderboard/game"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

// sorted lists the first standings by a full sort: the highest for a sign of -1, the lowest for 1.
func sorted(scores map[game.PlayerID]int64, sign int64) (all []standing) {
	for id, score := range scores {
		all = append(all, standing{Key: id, Value: score})
	}
	slices.SortFunc(all, func(a, b standing) int {
		return cmp.Or(cmp.Compare(sign*a.Value, sign*b.Value), cmp.Compare(a.Key, b.Key))
	})
	return all[:shown]
}

func checkBoards(t *testing.T, url string, players int) {
	t.Helper()
	scores := maps.Collect(season(players))
	before := sorted(scores, -1)
	scores[sorted(scores, 1)[0].Key] += jackpot
	scores[before[0].Key] = 0
	delete(scores, before[1].Key)
	want := slices.Concat(before, sorted(scores, -1), sorted(scores, 1))

	var out strings.Builder
	if err := run(t.Context(), &out, url, players); err != nil {
		t.Fatal(err)
	}
	var got []standing
	for _, row := range regexp.MustCompile(`\d\. player (\d+) +(\d+)`).FindAllStringSubmatch(out.String(), -1) {
		id, _ := strconv.ParseUint(row[1], 10, 32)
		score, _ := strconv.ParseInt(row[2], 10, 64)
		got = append(got, standing{Key: game.PlayerID(id), Value: score})
	}
	if !slices.Equal(got, want) {
		t.Errorf("want the rows %v in\n%s", want, &out)
	}
}

func TestBoardsMatchAFullSort(t *testing.T) {
	t.Run("embedded", func(t *testing.T) { checkBoards(t, "", minPlayers) })
	t.Run("redis", func(t *testing.T) {
		srv := redistest.Start(t)
		checkBoards(t, "redis://"+srv.Addr, 20_000)
		if left, err := srv.Client().DBSize(t.Context()).Result(); left != 0 || err != nil {
			t.Errorf("%d keys are left, %v", left, err)
		}
	})
}

func TestPlayersAreBounded(t *testing.T) {
	for _, n := range []int{-1, minPlayers - 1, maxPlayers + 1} {
		if err := run(t.Context(), t.Output(), "", n); err == nil || !strings.Contains(err.Error(), "from 10 to 1000000") {
			t.Errorf("%d players: got %v", n, err)
		}
	}
}
