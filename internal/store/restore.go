package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/wire"
)

// restoringFeature is the only feature of the placeholder that stands where the manifest will be during a restore.
// No release knows it as a feature, so none opens the store.
const restoringFeature = "restoring"

// placeholderTail follows the head of a placeholder.
const placeholderTail = `","features":["` + restoringFeature + `"]}`

var (
	// ErrExists means that a restore would replace, or be mixed with, what Redis has.
	ErrExists = errors.New("already exists")
	// ErrRestoring is what a program gets that finds a placeholder.
	ErrRestoring = fmt.Errorf("%w: the collection is only partly restored", fault.ErrLayoutMismatch)
	// ErrOvertaken means that a manifest has taken the place of a restore's placeholder.
	ErrOvertaken = errors.New("has got a manifest during the restore")

	errPlaceholderLost = errors.New("the server has lost the restore's placeholder; " +
		"see whether it evicts keys or has restarted, or whether someone has dropped the collection")
)

// fillCommands holds, for each Redis type, the words that come between the key and the content in the command that
// creates a key.
var fillCommands = map[string][]string{
	RedisString: {"SETRANGE", "0"},
	RedisHash:   {"HSET"},
	RedisSet:    {"SADD"},
	RedisList:   {"RPUSH"},
	RedisZSet:   {"ZADD"},
}

// A Restore creates the keys of a dump under a collection's name, in four steps:
//
//  1. [Restore.Begin] puts a placeholder where the manifest belongs. Its stamp names the dump.
//  2. [Restore.Create] creates each key that is absent.
//  3. [Restore.Confirm] checks that the keys are still there.
//  4. [Restore.Finish] replaces the placeholder with the manifest.
//
// No step replaces any other key, so an interrupted restore is resumed by running every step again.
type Restore struct {
	client *wire.Client
	name   keyspace.Name
	prefix string
	head   string // of the placeholder
}

// NewRestore sends nothing. The dump's id is any text of at least 19 letters and digits that tells it from other dumps.
func NewRestore(client *wire.Client, namespace, prefix, dumpID string) *Restore {
	placeholder := &Manifest{Format: format2, Stamp: dumpID[:stampLength]}
	return &Restore{client: client, name: keyspace.Collection(namespace, prefix), prefix: prefix, head: placeholder.head()}
}

// Begin claims the collection's name, and reports whether an earlier restore of the same dump had done so.
func (r *Restore) Begin(ctx context.Context) (resumed bool, err error) {
	resumed, err = r.checkManifest(ctx)
	if err != nil || resumed {
		return resumed, err
	}
	if err := r.checkNoKeys(ctx); err != nil {
		return false, err
	}
	claimed, err := r.claim(ctx)
	if err != nil || claimed {
		return false, err
	}
	return false, fmt.Errorf("%s %w", r.name, ErrExists)
}

// claim writes the placeholder unless there is a manifest, and reports whether the placeholder is there.
func (r *Restore) claim(ctx context.Context) (bool, error) {
	claim := swapManifestScript.On(r.name.Manifest(), 0, "", r.head, r.head+placeholderTail)
	err := r.client.Do(ctx, claim)
	return claim.Int() == 1, err
}

// explainLoss returns the error of a restore that has not found its placeholder. It puts that back if it can, since a
// program could otherwise open the keys that are left.
func (r *Restore) explainLoss(ctx context.Context) error {
	claimed, err := r.claim(ctx)
	switch {
	case err != nil:
		return err
	case claimed:
		return errPlaceholderLost
	}
	return fmt.Errorf("%s %w", r.name, ErrOvertaken)
}

// checkManifest refuses any manifest except this dump's placeholder, and reports whether it found that.
func (r *Restore) checkManifest(ctx context.Context) (isOwn bool, err error) {
	get := wire.Plain("get", r.name.Manifest())
	err = r.client.Do(ctx, get)
	switch {
	case wire.WrongType(err):
	case err != nil || get.Nil():
		return false, err
	case get.Text() == r.head+placeholderTail:
		return true, nil
	case strings.HasSuffix(get.Text(), placeholderTail):
		return false, fmt.Errorf("%s %w, as an unfinished restore of another dump", r.name, ErrExists)
	}
	return false, fmt.Errorf("%s %w", r.name, ErrExists)
}

// checkNoKeys refuses a collection that has lost its manifest, but not all its other keys.
func (r *Restore) checkNoKeys(ctx context.Context) error {
	var example string
	err := r.client.Scan(ctx, r.name.Pattern(), func(key string) bool {
		if _, tag, _, ok := r.name.Split(key); ok && IsTag(tag) {
			example = key
		}
		return example == ""
	})
	if err != nil || example == "" {
		return err
	}
	return fmt.Errorf("%s %w, as Redis keys without a manifest, such as %s", r.name, ErrExists, example)
}

// Check refuses a key that no dump has, and a manifest that needs a later release. It sends nothing.
func (r *Restore) Check(key DumpedKey) error {
	paired := key.Type == RedisHash || key.Type == RedisZSet
	switch {
	case fillCommands[key.Type] == nil:
		return fmt.Errorf("%s has the unknown type %.20q", key.Name, key.Type)
	case len(key.Content) == 0, paired && len(key.Content)%2 != 0, key.Type == RedisString && len(key.Content) != 1:
		return fmt.Errorf("%s has content that no %s can have", key.Name, key.Type)
	case !r.isManifest(key):
		return nil
	}
	_, err := r.renew(key)
	return err
}

func (r *Restore) isManifest(key DumpedKey) bool {
	partition, _, _, _ := r.name.Split(key.Name)
	return key.Name == r.name.In(partition).Manifest()
}

// renew returns the text of a dumped manifest as that of a new store, so that no running program takes it for a later or an earlier
// state of the store that was dumped.
func (r *Restore) renew(key DumpedKey) (string, error) {
	m, err := parseManifest(key.Name, key.Content[0])
	if err != nil {
		return "", err
	}
	m.Store = randomText(storeIDLength)
	m.Stamp = randomText(stampLength)
	if m.Settings != nil {
		m.Settings.Prefix = r.prefix
	}
	text, err := m.encode()
	return string(text), err
}

// Create creates those of some keys that are absent, unless their deadlines have passed. The collection's manifest
// must not be among them.
func (r *Restore) Create(ctx context.Context, keys []DumpedKey) error {
	var commands []*wire.Command
	for _, key := range keys {
		if r.isManifest(key) {
			text, err := r.renew(key)
			if err != nil {
				return err
			}
			key.Content = []string{text}
		}
		commands = append(commands, fill(key))
	}
	return r.send(ctx, commands)
}

// fill returns the command that creates a key, or that adds to a ZSET.
func fill(key DumpedKey) *wire.Command {
	if key.Type == RedisZSet {
		return addMembersScript.On(key.Name, key.Deadline).AddTexts(key.Content)
	}
	return createKey(key.Name, key.Deadline, withinMaxmemory).AddTexts(fillCommands[key.Type]).AddTexts(key.Content)
}

// Confirm fails unless each of some keys exists or has expired. A server can lose what a restore has written, if it
// evicts keys or fails over.
func (r *Restore) Confirm(ctx context.Context, keys []DumpedKey) error {
	commands := make([]*wire.Command, len(keys))
	for i, key := range keys {
		commands[i] = confirmScript.On(key.Name, key.Deadline)
		if key.Type == RedisZSet {
			commands[i].AddTexts(key.Content)
		}
	}
	if err := r.send(ctx, commands); err != nil {
		return err
	}
	lost := slices.IndexFunc(commands, func(command *wire.Command) bool { return command.Err == nil && command.Int() == 0 })
	if lost >= 0 {
		return fmt.Errorf("the server has lost %s since it was restored; see whether the server evicts keys or has failed over",
			keys[lost].Name)
	}
	return nil
}

// send runs commands if the placeholder is still there. It passes over those whose deadlines have passed.
func (r *Restore) send(ctx context.Context, commands []*wire.Command) error {
	head := readHead(r.name)
	if err := r.client.Do(ctx, head); err != nil {
		return err
	}
	if head.Text() != r.head {
		return r.explainLoss(ctx)
	}
	_ = r.client.Do(ctx, commands...) // Each is looked at below.
	for _, command := range commands {
		if command.Err != nil && !errors.Is(command.Err, fault.ErrExpired) {
			return command.Err
		}
	}
	return nil
}

// Finish writes the collection's manifest, after which programs can open the collection.
func (r *Restore) Finish(ctx context.Context, manifest DumpedKey) error {
	text, err := r.renew(manifest)
	if err != nil {
		return err
	}
	swap := swapManifestScript.On(r.name.Manifest(), 0, r.head, text[:headLength], text)
	if err := r.client.Do(ctx, swap); err != nil || swap.Int() == 1 {
		return err
	}
	return r.explainLoss(ctx)
}

// RebuildDerived builds in every partition what a dump leaves out because it follows from the entries.
func (s *Store) RebuildDerived(ctx context.Context) error {
	if s.capabilities.Maintain == nil {
		return nil
	}
	return s.ForEachPartition(ctx, func(s *Store) error {
		g, err := s.Locate(ctx, Reading)
		if g == nil {
			return err
		}
		return s.capabilities.Maintain(ctx, g)
	})
}
