package dial

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
)

type dialer = func(ctx context.Context, network, addr string) (net.Conn, error)

// nodeDialer returns a dialer for the nodes of a cluster or of Sentinel, or nil where go-redis's own will do.
//
// A node's certificate must be for the node's own host, or for the URL's. Some services give each node a
// certificate of its own. Others announce IP addresses, and have one certificate for the name in the URL.
func nodeDialer(config *tls.Config) dialer {
	if config == nil || config.ServerName == "" {
		return nil
	}
	return func(ctx context.Context, network, addr string) (net.Conn, error) {
		host, _, err := net.SplitHostPort(addr)
		if err != nil {
			return nil, err
		}
		// The first name is also the one that a server picks its certificate by, which an IP address cannot be.
		first, second := host, config.ServerName
		if net.ParseIP(host) != nil {
			first, second = second, first
		}
		conn, err := expecting(config, first).DialContext(ctx, network, addr)
		if _, otherName := errors.AsType[x509.HostnameError](err); !otherName || first == second {
			return conn, err
		}
		return expecting(config, second).DialContext(ctx, network, addr)
	}
}

func expecting(config *tls.Config, name string) *tls.Dialer {
	config = config.Clone()
	config.ServerName = name
	return &tls.Dialer{Config: config}
}
