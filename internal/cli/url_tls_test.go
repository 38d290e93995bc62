package cli

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

const loopback = "127.0.0.1"

// A tlsShell is a shell that starts servers with certificates of their own.
type tlsShell struct {
	shell
	roots string
}

func newTLSShell(t *testing.T) *tlsShell {
	if runtime.GOOS != "linux" {
		t.Skip("only there does SSL_CERT_FILE name the roots")
	}
	return &tlsShell{shell: newShell(t, "")}
}

// trust makes the command trust the certificates so far.
func (sh *tlsShell) trust() {
	sh.write("roots.pem", sh.roots)
	sh.env = append(sh.env, "SSL_CERT_FILE="+filepath.Join(sh.dir, "roots.pem"))
}

// listenAs returns a free port, and the arguments for a server to answer there with a certificate for one host.
func (sh *tlsShell) listenAs(host string) (port string, args []string) {
	_, port, _ = net.SplitHostPort(closedAddress(sh.T))
	certificate, key := sh.selfSigned(host)
	sh.roots += certificate
	sh.write(port+".pem", certificate+key)
	file := filepath.Join(sh.dir, port+".pem")
	return port, []string{"--tls-port", port, "--tls-cert-file", file, "--tls-key-file", file, "--tls-auth-clients", "no"}
}

func (sh *tlsShell) selfSigned(host string) (certificatePEM, keyPEM string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		sh.Fatal(err)
	}
	form := &x509.Certificate{Subject: pkix.Name{CommonName: host}, NotAfter: time.Now().Add(time.Hour), DNSNames: []string{host}}
	if ip := net.ParseIP(host); ip != nil {
		form.DNSNames, form.IPAddresses = nil, []net.IP{ip}
	}
	certificate, certificateErr := x509.CreateCertificate(rand.Reader, form, form, key.Public(), key)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	if err := errors.Join(err, certificateErr); err != nil {
		sh.Fatal(err)
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})),
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}))
}

func (sh *tlsShell) use(url string) { sh.env = append(sh.env, "REDIS_URL="+url) }

func TestURLWithTLS(t *testing.T) {
	t.Parallel()
	sh := newTLSShell(t)
	port, args := sh.listenAs(loopback)
	redistest.Start(t, append(args, "--requirepass", password)...)
	sh.use("rediss://:" + password + "@" + loopback + ":" + port)

	sh.expect(exitFailure, "unknown authority", "ls")
	sh.trust()
	sh.writeAndRead()
}

// Both nodes announce their IP address. The first has a certificate only for the name in the URL.
func TestURLOfAClusterWithTLS(t *testing.T) {
	t.Parallel()
	sh := newTLSShell(t)
	startNode := func(host string) (*redistest.Server, string) {
		port, args := sh.listenAs(host)
		return redistest.Start(t, append(args, "--cluster-enabled", "yes", "--cluster-announce-port", port)...), port
	}
	first, firstPort := startNode("localhost")
	second, secondPort := startNode(loopback)
	ctx := t.Context()
	a, b := first.Client(), second.Client()
	err := errors.Join(
		a.ClusterAddSlotsRange(ctx, 0, 8191).Err(),
		b.ClusterAddSlotsRange(ctx, 8192, 16383).Err(),
		a.Do(ctx, "cluster", "meet", loopback, secondPort, b.ConfigGet(ctx, "cluster-port").Val()["cluster-port"]).Err(),
	)
	if err != nil {
		t.Fatal(err)
	}
	awaitCluster(t, a)
	awaitCluster(t, b)
	url := "rediss://localhost:" + firstPort
	sh.use(url + "?skip_verify=true")
	sh.writeAndRead()

	sh.trust()
	sh.expect(exitOK, `"entries": 5`, "ls", "--json", "--url", url)
	sh.expect(exitOK, `"entries": 5`, "ls", "--json", "--url", url+"?addr=localhost:"+firstPort)
	sh.expect(exitFailure, "certificate", "ls", "--url", "rediss://"+loopback+":"+secondPort)
}

func TestURLOfASentinelWithTLS(t *testing.T) {
	t.Parallel()
	sh := newTLSShell(t)
	masterPort, args := sh.listenAs(loopback)
	redistest.Start(t, args...)
	sh.write("sentinel.conf", "sentinel monitor main "+loopback+" "+masterPort+" 1\n")
	port, args := sh.listenAs("localhost")
	redistest.Start(t, append([]string{filepath.Join(sh.dir, "sentinel.conf"), "--sentinel"}, args...)...)
	sh.trust()
	sh.use("rediss://localhost:" + port + "?master_name=main")
	sh.writeAndRead()
}
