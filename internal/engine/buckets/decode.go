package buckets

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// errNoMarker completes a sentence about the shard, as the error of [badBucket] does.
var errNoMarker = errors.New("has no proper marker")

func badBucket(index int) error { return fmt.Errorf("has foreign bytes in bucket %d", index) }

// storedEntry is an entry's bytes in its bucket.
type storedEntry struct {
	whole       string // with its length and its deadline
	key, record string
}

// deadline is in Unix milliseconds, or 0 where entries do not expire.
func (f *Format) deadline(e storedEntry) int64 {
	if !f.expires {
		return 0
	}
	return route.ParseDeadline(wire.Bytes(e.whole[len(e.whole)-route.DeadlineBytes:]))
}

func (f *Format) isLive(e storedEntry, now int64) bool { return !f.expires || f.deadline(e) > now }

// entriesIn returns a bucket without its check bytes, and false if those are wrong.
func entriesIn(index int, bucket string) (string, bool) {
	if bucket == "" {
		return "", true
	}
	if len(bucket) <= CheckBytes {
		return "", false
	}
	return bucket[CheckBytes:], binary.BigEndian.Uint16(wire.Bytes(bucket)) == check(index, len(bucket))
}

// firstEntry returns the entry that some bytes start with, and false if they start with none.
func (f *Format) firstEntry(entries string) (storedEntry, bool) {
	keyAt, size := 0, 0 // size counts the key and the record
	if f.recordSize == variable {
		size, keyAt = parseLength(entries)
	}
	keySize := f.keySize(entries[keyAt:])
	if f.recordSize != variable {
		size = keySize + f.recordSize
	}
	end := keyAt + size + f.deadlineSize()
	if keySize > size || end > len(entries) {
		return storedEntry{}, false
	}
	return storedEntry{whole: entries[:end], key: entries[keyAt : keyAt+keySize], record: entries[keyAt+keySize : keyAt+size]}, true
}

// keySize is the length of the key that some bytes start with. It may be more than they have.
func (f *Format) keySize(stored string) int {
	switch {
	case stored == "":
		return 1
	case f.keyType.IsInteger():
		return int(integerLengths[stored[0]])
	case f.keyType.Class == keytype.UUID:
		return uuidBytes
	}
	length, at := parseLength(stored)
	return at + length
}

// parseLength reads the shortest uvarint, of up to three bytes, and returns it with its size. For any other bytes it
// returns a length that is more than they have.
func parseLength(stored string) (length, size int) {
	if stored != "" && stored[0] < 0x80 {
		return int(stored[0]), 1
	}
	n, size := binary.Uvarint(wire.Bytes(stored[:min(len(stored), 3)]))
	if size <= 0 || stored[size-1] == 0 {
		return len(stored) + 1, 0
	}
	return int(n), size
}

// find returns the live entry of a key in its bucket.
func (f *Format) find(bucket string, key keytype.Key, now int64) (e storedEntry, found bool, err error) {
	index := f.BucketOf(key)
	storedKey := f.AppendKey(make([]byte, 0, 64), key)
	entries, ok := entriesIn(index, bucket)
	for ok && entries != "" {
		e, ok = f.firstEntry(entries)
		if ok && e.key == string(storedKey) && f.isLive(e, now) {
			return e, true, nil
		}
		entries = entries[len(e.whole):]
	}
	if !ok {
		return storedEntry{}, false, badBucket(index)
	}
	return storedEntry{}, false, nil
}

// split appends the entries of a bucket to a list.
func (f *Format) split(list []storedEntry, index int, bucket string) ([]storedEntry, error) {
	entries, ok := entriesIn(index, bucket)
	for ok && entries != "" {
		var e storedEntry
		e, ok = f.firstEntry(entries)
		list = append(list, e)
		entries = entries[len(e.whole):]
	}
	if !ok {
		return nil, badBucket(index)
	}
	return list, nil
}

// restoreKey undoes AppendKey for a key of some bucket. It reports false if no key of that bucket is so stored.
func (f *Format) restoreKey(stored string, shard uint64, index int) (key keytype.Key, ok bool) {
	if f.keyType.IsInteger() {
		rest, inRange := parseInteger(stored)
		if f.keyType.Signed {
			rest = rest>>1 ^ -(rest & 1)
		}
		key.Int, ok = route.Join(f.keyType, int64(rest), uint64(index)<<f.geometry.Bits|shard, f.geometry.BucketBits())
		return key, ok && inRange
	}
	key.Text = stored
	if f.keyType.Class != keytype.UUID {
		_, size := parseLength(stored)
		key.Text = stored[size:]
	}
	home, err := f.geometry.Shard(f.keyType, key)
	return key, err == nil && home == shard && f.BucketOf(key) == index
}

// Decode returns every entry of a whole shard, live or not. Its error completes a sentence about the shard.
func (f Format) Decode(shard uint64, content []string) ([]store.Entry, error) {
	count, err := f.countIn(content)
	if err != nil {
		return nil, err
	}
	all := make([]store.Entry, 0, min(count, route.MaxBucketShardSize))
	var stored []storedEntry
	for index, bucket := range content[:f.geometry.Buckets] {
		stored, err = f.split(stored[:0], index, bucket)
		if err != nil {
			return nil, err
		}
		for _, e := range stored {
			key, ok := f.restoreKey(e.key, shard, index)
			if !ok {
				return nil, badBucket(index)
			}
			all = append(all, store.Entry{Key: key, Value: wire.Bytes(e.record), Deadline: f.deadline(e)})
		}
	}
	if len(all) != count {
		return nil, fmt.Errorf("holds %d entries, and its marker counts %d", len(all), count)
	}
	return all, nil
}

// countIn returns the number of entries that a whole shard's marker gives.
func (f *Format) countIn(content []string) (int, error) {
	if len(content) != f.geometry.Buckets+1 {
		return 0, errNoMarker
	}
	return parseMarker(content[f.geometry.Buckets])
}

func parseMarker(marker string) (count int, err error) {
	const maxDigits = 9
	digits, _, hasStamp := strings.Cut(marker, ":")
	n, err := strconv.ParseUint(digits, 10, 31)
	if err != nil || !hasStamp || len(digits) > maxDigits {
		return 0, errNoMarker
	}
	return int(n), nil
}

func markerOf(count int, stamp string) string { return strconv.Itoa(count) + ":" + stamp }
