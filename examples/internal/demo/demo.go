// Package demo gives the examples a Redis to work in, and leaves it as it was found.
package demo

import (
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"net/url"
	"os"
	"os/signal"
	"syscall"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"

	"github.com/shardgen/shardgen/runtime/shardtest"
)

// URLUsage describes the flag whose value goes to With.
const URLUsage = "a Redis server or cluster node, such as redis://localhost:6379 (default: an embedded server)"

// Main runs an example and reports its error. An interrupt cancels the context,
// so the example still removes its keys; a second one ends the process.
func Main(name string, run func(context.Context) error) {
	logging.Disable() // go-redis logs the errors that it also returns
	// A reader that leaves early, such as head, must not end the process before it has cleaned up.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	if err := run(ctx); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
		os.Exit(1)
	}
}

// MainWithoutArguments is [Main] for an example that takes only flags, which it has parsed.
func MainWithoutArguments(name string, run func(context.Context) error) {
	Main(name, func(ctx context.Context) error {
		if flag.NArg() > 0 {
			return fmt.Errorf("unexpected argument %q: see -help for the flags", flag.Arg(0))
		}
		return run(ctx)
	})
}

// A Redis is a server and a part of its keyspace that nothing else uses.
type Redis struct {
	Client    redis.UniversalClient
	Namespace string // every key must start with this and a colon
	Embedded  bool   // its memory cannot be measured
}

// With calls use with a new namespace on the server at rawURL, and then deletes
// the namespace's keys. For an empty rawURL it starts an embedded server.
func With(ctx context.Context, rawURL string, use func(Redis) error) error {
	r := Redis{Namespace: "demo" + rand.Text()[:8], Embedded: rawURL == ""}
	if r.Embedded {
		srv, err := shardtest.Start()
		if err != nil {
			return err
		}
		defer srv.Close()
		r.Client = srv.Client()
		return use(r)
	}
	var err error
	r.Client, err = connect(ctx, rawURL)
	if err != nil {
		return err
	}
	defer r.Client.Close()
	return errors.Join(use(r), r.removeKeys(context.WithoutCancel(ctx)))
}

func connect(ctx context.Context, rawURL string) (redis.UniversalClient, error) {
	options, err := redis.ParseURL(rawURL)
	if err != nil {
		if quoting, ok := errors.AsType[*url.Error](err); ok {
			err = quoting.Err // the URL may hold a password
		}
		return nil, fmt.Errorf("-url must look like redis://localhost:6379: %w", err)
	}
	node := redis.NewClient(options)
	if err := node.Ping(ctx).Err(); err != nil {
		node.Close()
		return nil, fmt.Errorf("connecting to %s: %w", options.Addr, err)
	}
	if node.ClusterShards(ctx).Err() != nil {
		return node, nil
	}
	node.Close()
	return redis.NewClusterClient(&redis.ClusterOptions{
		Addrs: []string{options.Addr}, Username: options.Username, Password: options.Password, TLSConfig: options.TLSConfig,
	}), nil
}

func (r Redis) removeKeys(ctx context.Context) error {
	pipe := r.Client.Pipeline()
	keys := r.Client.Scan(ctx, 0, r.Namespace+":*", 1000).Iterator()
	for key := range keys.Vals(ctx) {
		pipe.Unlink(ctx, key)
	}
	_, err := pipe.Exec(ctx)
	if err := errors.Join(keys.Err(), err); err != nil {
		return fmt.Errorf("keys that match %s:* may be left on the server: %w", r.Namespace, err)
	}
	return nil
}
