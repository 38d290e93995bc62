package cli

import (
	"context"
	"fmt"
	"log/slog"
	"net"

	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/internal/tool/dial"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/upkeep"
	"github.com/shardgen/shardgen/internal/wire"
)

// onTimer makes passes until ctx ends. Only what no later pass could put right fails it at the start, so it does not
// wait for the server.
func (m *maintenance) onTimer(ctx context.Context, s *server, args []string) error {
	url, err := s.givenURL()
	if err != nil {
		return err
	}
	if err := dial.Check(url); err != nil {
		return err
	}
	log := s.logger()
	config := upkeep.Config{Connect: s.connectUntilDone, Wanted: s.inNamespace, Rate: m.move.Rate, Log: log}
	if !m.all {
		config.Only = &dynamic.Place{Namespace: s.namespace, Prefix: args[0]}
	}
	keeper := upkeep.New(config)

	group, ctx := errgroup.WithContext(ctx)
	if s.cmd.Flags().Changed("listen") {
		listener, err := listenOn(m.listen)
		if err != nil {
			return err
		}
		log.Info("listening", "address", listener.Addr().String())
		group.Go(func() error { return keeper.Serve(ctx, listener) })
	}
	log.Info("started", "every", m.every.String(), "version", version())
	keeper.Run(ctx, m.every)
	log.Info("stopped")
	return group.Wait()
}

// connectUntilDone closes the connection when ctx ends, since nothing else interrupts a command that awaits its reply.
func (s *server) connectUntilDone(ctx context.Context) (wire.Conn, error) {
	if err := s.connect(ctx); err != nil {
		return wire.Conn{}, err
	}
	context.AfterFunc(ctx, func() { _ = s.rdb.Close() })
	return s.conn(), nil
}

// listenOn refuses an address with no port, for which the system would pick one.
func listenOn(address string) (net.Listener, error) {
	_, port, err := net.SplitHostPort(address)
	if err != nil || port == "" {
		return nil, fmt.Errorf("--listen %q is not an address: write HOST:PORT, or :PORT for every interface, such as :9090", address)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("--listen %q: %w; give a free port on an address of this machine", address, err)
	}
	return listener, nil
}

// logger prints one line for each event: pairs of keys and values, or with --json an object.
func (r report) logger() *slog.Logger {
	options := &slog.HandlerOptions{ReplaceAttr: redactAttr}
	if r.json {
		return slog.New(slog.NewJSONHandler(r.cmd.OutOrStdout(), options))
	}
	return slog.New(slog.NewTextHandler(r.cmd.OutOrStdout(), options))
}

func redactAttr(_ []string, attr slog.Attr) slog.Attr {
	if err, ok := attr.Value.Any().(error); ok {
		return slog.String(attr.Key, dial.Redact(err.Error()))
	}
	return attr
}
