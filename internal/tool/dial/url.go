package dial

import (
	"errors"
	"net/url"
	"strings"

	"github.com/redis/go-redis/v9"
)

// Forms shows the URLs that [Connect] takes.
const Forms = `  redis://[user:password@]host:6379[/db]   a server, or a node of a cluster
  rediss://...                             the same over TLS
  redis://host:26379?master_name=NAME      Sentinel; add &addr=host:port for
                                           more, &password=... for the master`

// errInvalid stands for any error of a parser. The parsers quote the part that they refuse, and in a URL that
// is malformed any part may be part of the password.
var errInvalid = errors.New("the URL is not valid; percent-encode any of / ? # % in a password. Its forms are\n" + Forms)

// IsURL reports whether text starts as a Redis URL does.
func IsURL(text string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(text), "://")
	return found && (scheme == "redis" || scheme == "rediss" || scheme == "unix")
}

// A target is what a URL points to.
type target struct {
	address string
	db      int
	node    *redis.ClusterOptions // for a single server, in case it turns out to be a node of a cluster
}

// newClient parses a URL, and does not connect.
func newClient(rawURL string) (redis.UniversalClient, target, error) {
	u, err := url.Parse(rawURL)
	if err != nil {
		return nil, target{}, errInvalid
	}
	query, err := url.ParseQuery(u.RawQuery) // go-redis would skip a parameter that is malformed.
	unescapedPassword := u.Fragment != "" || u.Scheme != "unix" && strings.Contains(u.Path, "@")
	if err != nil || unescapedPassword {
		return nil, target{}, errInvalid
	}
	db, err := databaseOf(*u)
	if err != nil {
		return nil, target{}, err
	}
	switch {
	case query.Has("master_name"):
		o, err := sentinelOptions(rawURL)
		if err != nil {
			return nil, target{}, err
		}
		return redis.NewFailoverClient(o), target{address: o.MasterName + " by Sentinel " + u.Host, db: db}, nil
	case query.Has("addr"):
		o, err := clusterOptions(*u, db)
		if err != nil {
			return nil, target{}, err
		}
		return redis.NewClusterClient(o), target{address: u.Host, db: db}, nil
	}
	o, err := redis.ParseURL(rawURL)
	if err != nil {
		return nil, target{}, errInvalid
	}
	node, err := nodeOptions(*u, o)
	if err != nil {
		return nil, target{}, err
	}
	return redis.NewClient(o), target{address: o.Addr, db: db, node: node}, nil
}

// databaseOf returns the database that a URL names, by its path or by its parameter db.
func databaseOf(u url.URL) (int, error) {
	parameter := url.Values{"db": u.Query()["db"]}
	u.RawQuery = ""
	byPath, pathErr := redis.ParseURL(u.String())
	u.RawQuery = parameter.Encode()
	final, err := redis.ParseURL(u.String())
	switch {
	case pathErr != nil || err != nil:
		return 0, errInvalid
	case byPath.DB != 0 && byPath.DB != final.DB:
		return 0, errors.New("the URL names two databases, one in its path and one in db=; remove either")
	}
	return final.DB, nil
}

func sentinelOptions(rawURL string) (*redis.FailoverOptions, error) {
	o, err := redis.ParseFailoverURL(rawURL)
	switch {
	case err != nil:
		return nil, errInvalid
	case o.RouteByLatency || o.RouteRandomly:
		return nil, errors.New("route_by_latency and route_randomly do not work with Sentinel; remove them from the URL")
	}
	o.Dialer = nodeDialer(o.TLSConfig)
	return o, nil
}

// nodeOptions returns the options for the cluster of a single server.
func nodeOptions(u url.URL, server *redis.Options) (*redis.ClusterOptions, error) {
	if u.Scheme == "unix" {
		u.Scheme = "redis" // go-redis parses no other, and knows a socket by its address.
	}
	o, err := clusterOptions(u, server.DB)
	if err != nil {
		return nil, err
	}
	o.Addrs = []string{server.Addr}
	return o, nil
}

// clusterNames holds the names that a cluster has for the parameters that a single server has two names for.
var clusterNames = map[string]string{"idle_timeout": "conn_max_idle_time", "max_conn_age": "conn_max_lifetime"}

func clusterOptions(u url.URL, db int) (*redis.ClusterOptions, error) {
	query := u.Query()
	query.Del("db")
	for alias, name := range clusterNames {
		if query.Has(alias) && !query.Has(name) {
			query[name] = query[alias]
		}
		query.Del(alias)
	}
	u.RawQuery = query.Encode()
	o, err := redis.ParseClusterURL(u.String())
	if err != nil {
		return nil, errInvalid
	}
	o.Dialer = nodeDialer(o.TLSConfig)
	// A cluster has no option for the database, but each connection to a node can select one.
	o.NewClient = func(node *redis.Options) *redis.Client {
		node.DB = db
		return redis.NewClient(node)
	}
	return o, nil
}
