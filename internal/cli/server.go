package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/redis/go-redis/v9"
	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dial"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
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
	s := addServer(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error { return s.runConnected(args, run) }
	return cmd
}

// addServer adds the flags to cmd.
func addServer(cmd *cobra.Command) *server {
	s := &server{}
	flags := cmd.Flags()
	s.addURLFlag(cmd)
	flags.StringVar(&s.namespace, "namespace", "", "the `NAME` that the application gives WithNamespace")
	flags.StringArrayVar(&s.partition, "partition", nil, "one partition's `PARTS`, as site=shop,day=2026-12-25")
	s.addTo(cmd)
	suggest(cmd, "namespace")
	suggest(cmd, "partition")
	if strings.Contains(cmd.Use, "PREFIX") {
		cmd.ValidArgsFunction = s.completePrefix
	}
	return s
}

func (s *server) runConnected(args []string, run func(ctx context.Context, s *server, args []string) error) error {
	ctx := s.cmd.Context()
	if err := refuseURL(s.cmd, args); err != nil {
		return err
	}
	if err := s.connect(ctx); err != nil {
		return interrupted(ctx, err, "nothing was done")
	}
	defer s.rdb.Close()
	err := run(ctx, s, args)
	return s.hintNamespace(args, err)
}

// refuseURL refuses a URL in the place of the first argument.
func refuseURL(cmd *cobra.Command, args []string) error {
	if len(args) > 0 && dial.IsURL(args[0]) {
		return wrongCall(cmd, errors.New("put --url before the server's URL"))
	}
	return nil
}

func (s *server) addURLFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.url, "url", "", "the Redis `URL` (default $REDIS_URL); see \"help url\"")
	suggest(cmd, "url")
}

// hintNamespace adds advice to the error for a name that was given as reports print it, with its
// namespace in front.
func (s *server) hintNamespace(args []string, err error) error {
	if len(args) == 0 || s.namespace != "" || !errors.Is(err, dynamic.ErrNoCollection) {
		return err
	}
	if namespace, prefix, ok := strings.Cut(args[0], ":"); ok {
		return fmt.Errorf("%w\nFor a collection in a namespace, write: %s --namespace %s", err, shown(prefix), shown(namespace))
	}
	return err
}

func (s *server) connect(ctx context.Context) error {
	url, err := s.givenURL()
	if err != nil {
		return err
	}
	s.rdb, err = dial.Connect(ctx, url)
	return err
}

func (s *server) givenURL() (string, error) {
	url := cmp.Or(s.url, os.Getenv("REDIS_URL"))
	if url == "" {
		return "", wrongCall(s.cmd, errors.New("no server: pass --url redis://localhost:6379, or set REDIS_URL"))
	}
	return url, nil
}

// inNamespace reports whether a collection is in --namespace. Without the flag, every collection is.
func (s *server) inNamespace(place dynamic.Place) bool {
	return !s.cmd.Flags().Changed("namespace") || place.Namespace == s.namespace
}

// The values of readOnly, with which a command opens a collection.
const (
	reading = true
	writing = false
)

// open opens a collection from its manifest, or the partition that --partition names.
func (s *server) open(ctx context.Context, prefix string, readOnly bool) (*dynamic.Collection, error) {
	c, err := dynamic.Open(ctx, s.conn(), prefix, store.Options{Namespace: s.namespace, ReadOnly: readOnly})
	if errors.Is(err, fault.ErrNotFound) {
		return nil, fmt.Errorf("%w; \"shardgen ls\" shows those that there are", err)
	}
	if err != nil {
		return nil, err
	}
	return s.narrow(c)
}

// openSchema is like open for the collection of a schema, which it creates if it is new.
func (s *server) openSchema(ctx context.Context, spec *layout.Collection, readOnly bool) (*dynamic.Collection, error) {
	c, err := dynamic.OpenSpec(ctx, s.conn(), spec, store.Options{Namespace: s.namespace, ReadOnly: readOnly})
	if err != nil {
		return nil, err
	}
	return s.narrow(c)
}

func (s *server) conn() wire.Conn { return wire.Wrap(s.rdb) }
