package cli

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

const (
	password = "hunter2"

	scoresSchema = "package: s\ncollections:\n  Scores: {kind: map, version: 1, key: uint32, value: uint8, capacity: 1000}\n"
)

// A shell runs the command in processes of their own, in a folder that has s.yaml.
type shell struct {
	*testing.T
	dir string
	env []string
}

func newShell(t *testing.T, url string) shell {
	sh := shell{T: t, dir: t.TempDir(), env: []string{"REDIS_URL=" + url}}
	sh.write("s.yaml", scoresSchema)
	return sh
}

func (sh shell) write(name, text string) {
	sh.Helper()
	if err := os.WriteFile(filepath.Join(sh.dir, name), []byte(text), 0o600); err != nil {
		sh.Fatal(err)
	}
}

func (sh shell) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(sh.Context(), "shardgen", args...)
	cmd.Dir = sh.dir
	cmd.Env = append(cmd.Environ(), sh.env...)
	return cmd
}

// expect checks a call's exit status, that it says something, and that it does not say the password.
func (sh shell) expect(status int, says string, args ...string) string {
	sh.Helper()
	cmd := sh.command(args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status || !strings.Contains(string(out), says) || strings.Contains(string(out), password) {
		sh.Fatalf("%s: got %v, want status %d, %q and no password:\n%s", args, err, status, says, out)
	}
	return string(out)
}

func (sh shell) writeAndRead() {
	sh.Helper()
	sh.write("in.csv", "id,value\n1,10\n2,20\n3,30\n4,40\n5,50\n")
	sh.expect(exitOK, "Wrote 5 rows", "import", "scores", "in.csv", "--schema", "s.yaml")
	sh.expect(exitOK, `"entries": 5`, "ls", "--json")
	sh.expect(exitOK, "value  30", "get", "scores", "3")
}

func listen(t *testing.T) net.Listener {
	t.Helper()
	l, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.Close() })
	return l
}

// closedAddress was open a moment ago.
func closedAddress(t *testing.T) string {
	l := listen(t)
	defer l.Close()
	return l.Addr().String()
}

func TestAnUnreachableServerGivesOneLine(t *testing.T) {
	t.Parallel()
	closed, silent := closedAddress(t), listen(t).Addr().String()
	for name, c := range map[string]struct{ addr, query, says string }{
		"closed":   {closed, "", "refused"},
		"silent":   {silent, "", "no answer"},
		"cluster":  {closed, "?addr=" + closed, ""},
		"sentinel": {closed, "?master_name=main&password=" + password, "Sentinel"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			out := newShell(t, "redis://app:"+password+"@"+c.addr+c.query).expect(exitFailure, c.says, "ls")
			if strings.Count(out, "\n") != 1 || !strings.Contains(out, c.addr) {
				t.Errorf("want one line with the address:\n%s", out)
			}
		})
	}
}

func TestAMisplacedURLKeepsItsPassword(t *testing.T) {
	t.Parallel()
	addr := closedAddress(t)
	sh, url := newShell(t, ""), "redis://app:"+password+"@"+addr
	sh.expect(exitFailure, "put --url before", "ls", url)
	sh.expect(exitFailure, "redis://***@"+addr, "export", "a", "b", url)
	sh.expect(exitFailure, "password=***", "version", "redis://"+addr+"?master_name=m&password="+password)
	sh.expect(exitFailure, "unknown shorthand flag", "ls", "-url="+url)
	sh.expect(exitFailure, "unknown command", url)
	for _, bad := range []string{"%zz", "/", "#", "?"} {
		sh.expect(exitFailure, "percent-encode", "ls", "--url", "redis://app:"+password+bad+password+"@"+addr)
	}
}

func TestURLOfAnACLUser(t *testing.T) {
	t.Parallel()
	addr := redistest.Start(t, "--user", "default", "off",
		"--user", "app", "on", ">"+password+"/@", "~*", "+@all", "-@dangerous",
		"--user", "reader", "on", ">"+password, "~*", "+@read", "+@connection", "+@scripting", "+time").Addr
	sh := newShell(t, "redis://app:"+password+"%2F%40@"+addr)
	sh.writeAndRead()
	sh.expect(exitOK, "Could not check", "doctor")
	sh.expect(exitFailure, "NOAUTH", "ls", "--url", addr)
	sh.expect(exitFailure, "WRONGPASS", "ls", "--url", "redis://app:"+password+"@"+addr)

	reader := "--url=redis://reader:" + password + "@" + addr
	sh.expect(exitOK, "3,30", "export", "scores", reader)
	sh.expect(exitFailure, "NOPERM", "drop", "scores", "--yes", reader)
}

func TestURLOfACluster(t *testing.T) {
	t.Parallel()
	masters := redistest.StartCluster(t).Masters()
	for _, m := range masters {
		if err := m.Client().ConfigSet(t.Context(), "requirepass", password).Err(); err != nil {
			t.Fatal(err)
		}
	}
	sh := newShell(t, "redis://:"+password+"@"+masters[1].Addr)
	sh.writeAndRead()
	sh.expect(exitOK, `"entries": 5`, "ls", "--json", "--url", "redis://:"+password+"@"+masters[0].Addr+"?addr="+masters[2].Addr)
}

func TestURLOfASentinel(t *testing.T) {
	t.Parallel()
	addr := redistest.StartSentinel(t).SentinelAddr
	sh := newShell(t, "redis://"+addr+"?master_name=main")
	sh.writeAndRead()
	sh.expect(exitFailure, "master_name=", "ls", "--url", addr)
}

func TestURLWithTLS(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only there does SSL_CERT_FILE name the roots")
	}
	addr := closedAddress(t)
	sh := newShell(t, "rediss://:"+password+"@"+addr)
	file := sh.selfSigned()
	_, port, _ := net.SplitHostPort(addr)
	redistest.Start(t, "--tls-port", port, "--tls-cert-file", file, "--tls-key-file", file, "--tls-auth-clients", "no", "--requirepass", password)

	sh.expect(exitFailure, "unknown authority", "ls")
	sh.env = append(sh.env, "SSL_CERT_FILE="+file)
	sh.writeAndRead()
}

// selfSigned returns a file with a certificate for the loopback address, and its key.
func (sh shell) selfSigned() string {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		sh.Fatal(err)
	}
	form := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certificate, certificateErr := x509.CreateCertificate(rand.Reader, form, form, key.Public(), key)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	if err := errors.Join(err, certificateErr); err != nil {
		sh.Fatal(err)
	}
	sh.write("tls.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}))+
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})))
	return filepath.Join(sh.dir, "tls.pem")
}
