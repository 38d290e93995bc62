// Package dial connects to whatever a URL names: a server, a cluster or a Sentinel deployment.
package dial

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// timeout bounds the whole of connecting.
const timeout = 4 * time.Second

// Connect returns a client whose server has answered. Its errors never hold a password.
func Connect(ctx context.Context, rawURL string) (redis.UniversalClient, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	rdb, to, err := newClient(withScheme(rawURL))
	if err != nil {
		return nil, err
	}
	mode, err := greet(ctx, rdb, to)
	if err != nil {
		_ = rdb.Close()
		return nil, fmt.Errorf("cannot use the Redis at %s: %w", to.address, err)
	}
	if mode != "cluster" {
		return rdb, nil
	}
	_ = rdb.Close()
	return redis.NewClusterClient(to.node), nil
}

// Check returns the error that [Connect] has for a URL whatever state the server is in.
func Check(rawURL string) error {
	rdb, _, err := newClient(withScheme(rawURL))
	if err != nil {
		return err
	}
	return rdb.Close()
}

func withScheme(rawURL string) string {
	if strings.Contains(rawURL, "://") {
		return rawURL
	}
	return "redis://" + rawURL
}

// greet checks that the server answers before ctx ends. It returns the server's mode if the URL left
// that open.
func greet(ctx context.Context, rdb redis.UniversalClient, to target) (mode string, err error) {
	// A command ignores its context's deadline, but not the closing of its client.
	stop := context.AfterFunc(ctx, func() { _ = rdb.Close() })
	err = rdb.Ping(ctx).Err()
	if err == nil && to.node != nil {
		mode = modeOf(ctx, rdb)
	}
	inTime := stop()
	switch {
	case !inTime:
		return "", fmt.Errorf("no answer in %s", timeout)
	case mode == "sentinel":
		return "", errors.New("it is a Sentinel: add ?master_name=NAME to the URL")
	case redis.HasErrorPrefix(err, "NOAUTH"):
		return "", errors.New("it wants a password (NOAUTH): write " + passwordForm + ", where USER may be empty")
	case redis.HasErrorPrefix(err, "SELECT is not allowed"), redis.HasErrorPrefix(err, "DB index is out of range"):
		return "", fmt.Errorf("it has no database %d (%w); name another in the URL, or none for database 0", to.db, err)
	}
	return mode, err
}

// modeOf asks with HELLO, which no ACL can deny. It returns the empty string if a proxy does not
// know that command.
func modeOf(ctx context.Context, rdb redis.UniversalClient) string {
	hello := redis.NewMapStringInterfaceCmd(ctx, "hello")
	_ = rdb.Process(ctx, hello)
	mode, _ := hello.Val()["mode"].(string)
	return mode
}
