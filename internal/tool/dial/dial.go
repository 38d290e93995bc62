// Package dial connects to whatever a URL names: a server, a cluster or a Sentinel deployment.
package dial

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// timeout bounds the whole of connecting.
const timeout = 4 * time.Second

// Forms shows the URLs that [Connect] takes.
const Forms = `  redis://[user:password@]host:6379[/db]   a server, or a node of a cluster
  rediss://...                             the same over TLS
  redis://host:26379?master_name=NAME      Sentinel; add &addr=host:port for
                                           more, &password=... for the master`

// secrets matches what comes before the last @ of a URL, and the values of its password parameters.
var secrets = regexp.MustCompile(`(?i)((?:rediss?|unix)://).*(@)|([?&]\w*password=)[^&\s]*`)

// Redact hides the passwords of the Redis URLs in a message, which may quote a misplaced URL.
func Redact(message string) string { return secrets.ReplaceAllString(message, "$1$3***$2") }

// IsURL reports whether text starts as a Redis URL does.
func IsURL(text string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(text), "://")
	return found && (scheme == "redis" || scheme == "rediss" || scheme == "unix")
}

// Connect returns a client whose server has answered. Its errors never hold a password.
func Connect(ctx context.Context, rawURL string) (redis.UniversalClient, error) {
	if !strings.Contains(rawURL, "://") {
		rawURL = "redis://" + rawURL
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	rdb, to, err := newClient(rawURL)
	if err != nil {
		// The parsers quote the part that they refuse, and in a URL that is malformed any part may be
		// part of the password.
		return nil, errors.New("the URL is not valid; percent-encode any of / ? # % in a password. Its forms are\n" + Forms)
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
		return "", errors.New("it wants a password (NOAUTH): write redis://USER:PASSWORD@HOST, where USER may be empty")
	}
	return mode, err
}

// A target is what a URL points to.
type target struct {
	address string
	node    *redis.ClusterOptions // for a single server, in case it turns out to be a node of a cluster
}

// newClient parses a URL, and does not connect.
func newClient(rawURL string) (redis.UniversalClient, target, error) {
	u, err := url.Parse(rawURL)
	switch {
	case err != nil:
		return nil, target{}, err
	case u.Fragment != "" || u.Scheme != "unix" && strings.Contains(u.Path, "@"):
		return nil, target{}, errors.New("a password is not escaped")
	case u.Query().Has("master_name"):
		o, err := redis.ParseFailoverURL(rawURL)
		if err != nil {
			return nil, target{}, err
		}
		return redis.NewFailoverClient(o), target{address: o.MasterName + " by Sentinel " + u.Host}, nil
	case u.Query().Has("addr"):
		o, err := redis.ParseClusterURL(rawURL)
		if err != nil {
			return nil, target{}, err
		}
		return redis.NewClusterClient(o), target{address: u.Host}, nil
	}
	o, err := redis.ParseURL(rawURL)
	if err != nil {
		return nil, target{}, err
	}
	node := &redis.ClusterOptions{
		Addrs: []string{o.Addr}, Username: o.Username, Password: o.Password, TLSConfig: o.TLSConfig,
		Protocol: o.Protocol, DialTimeout: o.DialTimeout, ReadTimeout: o.ReadTimeout, WriteTimeout: o.WriteTimeout,
	}
	return redis.NewClient(o), target{address: o.Addr, node: node}, nil
}

// modeOf asks with HELLO, which no ACL can deny. It returns the empty string if a proxy does not
// know that command.
func modeOf(ctx context.Context, rdb redis.UniversalClient) string {
	hello := redis.NewMapStringInterfaceCmd(ctx, "hello")
	_ = rdb.Process(ctx, hello)
	mode, _ := hello.Val()["mode"].(string)
	return mode
}
