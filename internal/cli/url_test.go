package cli

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/dial"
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

func TestTheProgramsOwnHelpIsNotRedacted(t *testing.T) {
	t.Parallel()
	sh := newShell(t, redistest.Start(t, "--requirepass", password).Addr)
	sh.expect(exitFailure, "write redis://USER:PASSWORD@HOST,", "ls")
	sh.expect(exitFailure, dial.Forms, "ls", "--url", "redis://:"+password+"#@"+closedAddress(t))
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
	first := "--url=redis://:" + password + "@" + masters[0].Addr
	sh.expect(exitOK, `"entries": 5`, "ls", "--json", first+"?addr="+masters[2].Addr)
	sh.expect(exitOK, `"entries": 5`, "ls", "--json", first+"/0?idle_timeout=1m&max_conn_age=1h")
	for _, database := range []string{"/5", "?db=5", "/5?addr=" + masters[2].Addr, "?db=5&addr=" + masters[2].Addr} {
		sh.expect(exitFailure, "no database 5", "drop", "scores", "--yes", first+database)
	}
}

func TestURLOfASentinel(t *testing.T) {
	t.Parallel()
	addr := redistest.StartSentinel(t).SentinelAddr
	sh := newShell(t, "redis://"+addr+"?master_name=main")
	sh.writeAndRead()
	sh.expect(exitFailure, "master_name=", "ls", "--url", addr)
	sh.expect(exitFinding, "scores", "get", "scores", "3", "--url", "redis://"+addr+"/5?master_name=main")
	sh.expect(exitFailure, "route_randomly", "ls", "--url", "redis://"+addr+"?master_name=main&route_randomly=true")
}

func TestURLOfASocket(t *testing.T) {
	t.Parallel()
	socket := filepath.Join(t.TempDir(), "s")
	redistest.Start(t, "--unixsocket", socket)
	sh := newShell(t, "unix://"+socket+"?db=2")
	sh.writeAndRead()
	sh.expect(exitFinding, "scores", "get", "scores", "3", "--url", "unix://"+socket)
}

func TestNoPartOfAURLIsDropped(t *testing.T) {
	t.Parallel()
	addr := redistest.StartAddr(t)
	sh := newShell(t, addr)
	sh.expect(exitFailure, "not valid", "ls", "--url", addr+"?db=5;pool_size=2")
	sh.expect(exitFailure, "two databases", "ls", "--url", addr+"/5?db=6")
	sh.expect(exitFailure, "no database 99", "ls", "--url", addr+"/99")
}

// takeAllSlots makes a node a cluster by itself, and waits until it serves.
func takeAllSlots(t *testing.T, node *redis.Client) {
	t.Helper()
	if err := node.ClusterAddSlotsRange(t.Context(), 0, 16383).Err(); err != nil {
		t.Fatal(err)
	}
	awaitCluster(t, node)
}

func awaitCluster(t *testing.T, node *redis.Client) {
	t.Helper()
	for {
		info, err := node.ClusterInfo(t.Context()).Result()
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(info, "cluster_state:ok") {
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func TestAClusterGetsTheOptionsOfItsURL(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t, "--cluster-enabled", "yes", "--cluster-announce-ip", "127.0.0.1")
	takeAllSlots(t, server.Client())
	rdb, err := dial.Connect(t.Context(), server.Addr+"?client_name=tool&pool_size=7&idle_timeout=9s")
	if err != nil {
		t.Fatal(err)
	}
	defer rdb.Close()
	if o := rdb.(*redis.ClusterClient).Options(); o.ClientName != "tool" || o.PoolSize != 7 || o.ConnMaxIdleTime != 9*time.Second {
		t.Errorf("the name is %q, the pool's size %d and its idle time %s", o.ClientName, o.PoolSize, o.ConnMaxIdleTime)
	}
}

// startClusterWithDatabases returns the address of a cluster of one node. Only Valkey 9 and later can be that.
func startClusterWithDatabases(t *testing.T) string {
	for _, binary := range filepath.SplitList(os.Getenv("SHARDGEN_EXTRA_SERVERS")) {
		addr, stop, err := redistest.Launch(binary,
			"--cluster-enabled", "yes", "--cluster-announce-ip", "127.0.0.1", "--cluster-databases", "16")
		if err != nil {
			continue
		}
		t.Cleanup(stop)
		node := redis.NewClient(&redis.Options{Addr: addr})
		t.Cleanup(func() { _ = node.Close() })
		takeAllSlots(t, node)
		return addr
	}
	t.Skip("SHARDGEN_EXTRA_SERVERS has no server with cluster-databases")
	return ""
}

func TestURLOfAClustersDatabase(t *testing.T) {
	t.Parallel()
	addr := startClusterWithDatabases(t)
	zero := newShell(t, addr)
	zero.writeAndRead()
	for _, database := range []string{"/5", "?db=5", "/5?addr=" + addr} {
		five := newShell(t, addr+database)
		five.expect(exitFinding, "scores", "get", "scores", "3")
		five.writeAndRead()
		five.expect(exitOK, "scores", "drop", "scores", "--yes")
		zero.expect(exitOK, "value  30", "get", "scores", "3")
	}
}
