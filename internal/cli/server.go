package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"
	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dial"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A server is the flags, and then the connection, of a command that reaches Redis.
type server struct {
	url       string
	namespace string
	partition []string
	report

	rdb redis.UniversalClient
}

// onServer adds the flags to cmd, and makes it connect and call run.
func onServer(cmd *cobra.Command, run func(ctx context.Context, s *server, args []string) error) *cobra.Command {
	s := &server{}
	flags := cmd.Flags()
	flags.StringVar(&s.url, "url", "", "the Redis `URL` (default $REDIS_URL); see \"help url\"")
	flags.StringVar(&s.namespace, "namespace", "", "the `NAME` that the application gives WithNamespace")
	flags.StringArrayVar(&s.partition, "partition", nil, "one partition's `PARTS`, as site=shop,day=2026-12-25")
	s.addTo(cmd)
	suggest(cmd, "url")
	suggest(cmd, "namespace")
	suggest(cmd, "partition")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 && dial.IsURL(args[0]) {
			return wrongCall(cmd, errors.New("put --url before the server's URL"))
		}
		if err := s.connect(cmd.Context()); err != nil {
			return interrupted(cmd.Context(), err, "nothing was done")
		}
		defer s.rdb.Close()
		return s.hint(args, run(cmd.Context(), s, args))
	}
	if strings.Contains(cmd.Use, "PREFIX") {
		cmd.ValidArgsFunction = s.completePrefix
	}
	return cmd
}

// hint helps one who has given a name as reports print it, with its namespace in front.
func (s *server) hint(args []string, err error) error {
	if len(args) == 0 || s.namespace != "" || !errors.Is(err, dynamic.ErrNoCollection) {
		return err
	}
	if namespace, prefix, ok := strings.Cut(args[0], ":"); ok {
		return fmt.Errorf("%w\nFor a collection in a namespace, write: %s --namespace %s", err, shown(prefix), shown(namespace))
	}
	return err
}

func (s *server) connect(ctx context.Context) (err error) {
	url := cmp.Or(s.url, os.Getenv("REDIS_URL"))
	if url == "" {
		return wrongCall(s.cmd, errors.New("no server: pass --url redis://localhost:6379, or set REDIS_URL"))
	}
	s.rdb, err = dial.Connect(ctx, url)
	return err
}

func (s *server) completePrefix(cmd *cobra.Command, args []string, _ string) (prefixes []string, _ cobra.ShellCompDirective) {
	if len(args) == 1 && strings.Contains(cmd.Use, "FILE") {
		return nil, cobra.ShellCompDirectiveDefault
	}
	if len(args) == 0 && s.connect(cmd.Context()) == nil {
		defer s.rdb.Close()
		places, _ := dynamic.List(cmd.Context(), s.rdb)
		for _, place := range places {
			if place.Namespace == s.namespace {
				prefixes = append(prefixes, place.Prefix)
			}
		}
	}
	return prefixes, cobra.ShellCompDirectiveNoFileComp
}

// How a command opens a collection.
const (
	reading = true
	writing = false
)

// open opens a collection from its manifest, or the partition that --partition names.
func (s *server) open(ctx context.Context, prefix string, readOnly bool) (*dynamic.Collection, error) {
	c, err := dynamic.Open(ctx, s.rdb, prefix, store.Options{Namespace: s.namespace, ReadOnly: readOnly})
	if errors.Is(err, fault.ErrNotFound) {
		return nil, fmt.Errorf("%w; \"shardgen ls\" shows those that there are", err)
	} else if err != nil {
		return nil, err
	}
	return s.narrow(c)
}

// openSchema is like open for the collection of a schema, which it creates if it is new.
func (s *server) openSchema(ctx context.Context, spec *layout.Collection, readOnly bool) (*dynamic.Collection, error) {
	c, err := dynamic.OpenSpec(ctx, s.rdb, spec, store.Options{Namespace: s.namespace, ReadOnly: readOnly})
	if err != nil {
		return nil, err
	}
	return s.narrow(c)
}

// needOne refuses the whole of a partitioned collection.
func (s *server) needOne(c *dynamic.Collection) error {
	if c.Partitioned() {
		return wrongCall(s.cmd, fmt.Errorf("%s is partitioned: add --partition %s", c.Name, partitionForm(c.Spec.Layout)))
	}
	return nil
}

func partitionForm(l *layout.Layout) string {
	examples := map[string]string{"hour": "2026-12-25T14", "day": "2026-12-25", "month": "2026-12", "string": "TEXT"}
	forms := make([]string, len(l.Partition))
	for i, part := range l.Partition {
		forms[i] = part.Name + "=" + cmp.Or(examples[part.Type], "NUMBER")
	}
	return strings.Join(forms, ",")
}

// narrow applies --partition. Given once for each part, its values may hold commas.
func (s *server) narrow(c *dynamic.Collection) (*dynamic.Collection, error) {
	l, given := c.Spec.Layout, s.partition
	switch {
	case given == nil:
		return c, nil
	case !c.Partitioned():
		return nil, wrongCall(s.cmd, fmt.Errorf("%s has no partitions: leave out --partition", c.Name))
	case len(given) != len(l.Partition):
		given = strings.Split(strings.Join(given, ","), ",")
	}
	texts := make([]string, len(l.Partition))
	for i, text := range given {
		name, value, named := strings.Cut(text, "=")
		if at := slices.IndexFunc(l.Partition, func(p layout.Part) bool { return strings.EqualFold(p.Name, name) }); named && at >= 0 {
			i, text = at, value
		}
		if i < len(texts) {
			texts[i] = keyspace.Escape(text)
		}
	}
	parts, err := store.ParsePartition(l, strings.Join(texts, ","))
	if err != nil || len(given) != len(texts) || slices.Contains(texts, "") {
		return nil, wrongCall(s.cmd, fmt.Errorf("a partition of %s is written --partition %s", c.Name, partitionForm(l)))
	}
	return c.In(parts), nil
}

// collectionOf finds a schema's collection by its prefix or its name. Its earlier layouts lack the
// conversions that are written by hand.
func collectionOf(s *model.Schema, path, prefix string) (*layout.Collection, error) {
	var prefixes []string
	for _, c := range s.Collections {
		if c.Spec.Prefix == prefix || c.Name == prefix {
			spec := c.Spec
			for _, step := range c.Steps {
				spec.Earlier = append(spec.Earlier, layout.Earlier{Layout: step.From.Layout, Manual: step.Manual()})
			}
			return &spec, nil
		}
		prefixes = append(prefixes, c.Spec.Prefix)
	}
	return nil, finding{fmt.Errorf("%s: no collection has the prefix %q; there are: %s", path, prefix, strings.Join(prefixes, ", "))}
}

func urlTopic() *cobra.Command {
	return &cobra.Command{
		Use:   "url",
		Short: "How to name a server",
		Long: "Commands that reach a server take --url, or else $REDIS_URL:\n\n" + dial.Forms + `

Percent-encode any of / ? # % in a password. Other users of the machine can see
a command's arguments, so keep a URL that has one in $REDIS_URL. To trust a
private certificate authority on Linux, name its file in $SSL_CERT_FILE.

Examples:
  shardgen ls --url localhost:6379
  REDIS_URL=rediss://app:secret@cache.example.com:6380 shardgen doctor`,
	}
}

// lockedCollection is like collectionOf for a schema's file. It refuses one that is ahead of its lock,
// whose codes a later generate might give out differently.
func lockedCollection(cmd *cobra.Command, path, prefix string) (*layout.Collection, error) {
	s, err := loadSchema(cmd, path)
	if err != nil {
		return nil, err
	}
	lock, err := readFile(filepath.Join(filepath.Dir(path), s.LockName), s.Lock)
	if err != nil {
		return nil, err
	}
	if !lock.current() {
		return nil, lockBehind(lock)
	}
	return collectionOf(s, path, prefix)
}

func lockBehind(lock file) error {
	return finding{fmt.Errorf("%s: the lock is behind the schema: run shardgen generate, and commit it", lock.path)}
}
