package infer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/source"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/internal/wire"
)

// maxShortList is the most elements of a LIST or a SET that is to become one value.
const maxShortList = 50_000

// KeysOptions are what a user has said about keys in Redis.
type KeysOptions struct {
	source.Selection
	Dates tabular.Order

	Progress func(items int64) // may be nil
}

// A KeysReader reads a source whose types are not known yet.
type KeysReader struct {
	KeysOptions
	client  *wire.Client
	reader  *source.Reader
	pattern source.Pattern
	keyType keytype.Type // a string, or a string for each * of the pattern
}

// NewKeysReader checks the pattern. The reader passes over the Redis keys of collections.
func NewKeysReader(ctx context.Context, client *wire.Client, o KeysOptions) (*KeysReader, error) {
	keyType, err := textKeyOf(o.From)
	if err != nil {
		return nil, err
	}
	pattern, err := o.Parse(keyType)
	if err != nil {
		return nil, err
	}
	limits := source.Limits{MaxFields: source.RecordFields, MaxItems: maxShortList}
	collections := dynamic.NewRecognizer(client)
	isOwn := func(name string) bool {
		_, ok := collections.PlaceOf(ctx, name)
		return ok
	}
	reader := source.NewReader(client, source.Options{Limits: limits, IsOwn: isOwn, Scanned: o.Progress})
	return &KeysReader{KeysOptions: o, client: client, reader: reader, pattern: pattern, keyType: keyType}, nil
}

// textKeyOf returns the type of key that holds whatever a pattern's stars match. It names a part after the word before it.
func textKeyOf(pattern string) (keytype.Type, error) {
	text := keytype.Of("string")
	beforeStars, _ := source.Literals(pattern)
	if len(beforeStars) > keytype.MaxParts {
		return text, fmt.Errorf("%w: %q has more than %d stars, which is the most parts of a key", source.ErrWrongSource, pattern, keytype.MaxParts)
	}
	if len(beforeStars) < keytype.MinParts {
		return text, nil
	}
	taken := scope{}
	parts := make([]keytype.Part, len(beforeStars))
	for i, literal := range beforeStars {
		name := fmt.Sprint("part", i+1)
		if before := words(literal); len(before) > 0 && isFieldName(before[len(before)-1]) {
			name = before[len(before)-1]
		}
		parts[i] = keytype.Part{Name: taken.unique(name, "%s"), Type: text}
	}
	return keytype.Composite(parts), nil
}

// ReadAll reads every entry of the source. Faults of the data are an [Unsuited].
func (k *KeysReader) ReadAll(ctx context.Context) (*Guess, error) {
	if !k.pattern.HasKey {
		return k.ReadElements(ctx, nil)
	}
	if err := k.reader.CheckMatches(ctx, k.pattern); err != nil {
		return nil, err
	}
	keys, err := k.reader.Keys(ctx, k.pattern)
	if err != nil {
		return nil, err
	}
	s := k.newStudy(ctx, source.None)
	if err := keys.Read(ctx, nil, s.addPage); err != nil {
		return nil, err
	}
	return s.guess()
}

// A Pacer is called after each page of a sample, with the number of items. It may wait, and returns whether to read on.
type Pacer func(items int) (more bool, err error)

// ReadSample is like [KeysReader.ReadAll] for some of the Redis keys that match the pattern, a page at a time.
func (k *KeysReader) ReadSample(ctx context.Context, names []string, page int, pace Pacer) (*Guess, error) {
	keys, err := k.reader.Keys(ctx, k.pattern)
	if err != nil {
		return nil, err
	}
	s := k.newStudy(ctx, source.None)
	for chunk := range slices.Chunk(names, page) {
		keyTexts := make([]string, len(chunk))
		for i, name := range chunk {
			keyTexts[i], _ = keys.Locate(name) // Only a {field} can make it fail.
		}
		items, err := keys.Lookup(ctx, keyTexts)
		if err == nil {
			err = s.addSample(items, pace)
		}
		if errors.Is(err, errEnough) {
			break
		}
		if err != nil {
			return nil, err
		}
	}
	return s.guess()
}

// ReadElements is like [KeysReader.ReadAll] for a source that is one Redis key. With a pacer, it may read only the start.
func (k *KeysReader) ReadElements(ctx context.Context, pace Pacer) (*Guess, error) {
	single, err := k.reader.Single(ctx, k.pattern.Prefix())
	if err != nil {
		return nil, err
	}
	if err := single.Check(); err != nil {
		return nil, err
	}
	if single.Type == source.String {
		return nil, fmt.Errorf("%w: %q is one string; for many keys, write a pattern with a *", source.ErrWrongSource, single.Name)
	}
	s := k.newStudy(ctx, single.Type)
	visit := s.addPage
	if pace != nil {
		visit = func(items []source.Item) error { return s.addSample(items, pace) }
	}
	if err := single.Read(ctx, nil, visit); err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	return s.guess()
}

var errEnough = errors.New("the sample is large enough")

func (s *keysStudy) addSample(items []source.Item, pace Pacer) error {
	if err := s.addPage(items); err != nil {
		return err
	}
	more, err := pace(len(items))
	if err == nil && (!more || s.keptBytes >= maxKeptBytes) {
		return errEnough
	}
	return err
}

// skew returns by how much the server's clock is ahead of this machine's, or 0 if the server does not tell.
func (k *KeysReader) skew(ctx context.Context) time.Duration {
	clock := wire.Plain("time")
	_ = k.client.Do(ctx, clock) // The next command reports a server that is out of reach.
	if seconds, ok := wire.ParseInteger(clock.At(0).Text()); ok {
		return time.Until(time.Unix(seconds, 0))
	}
	return 0
}
