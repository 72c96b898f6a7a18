package javaref_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/gowritable/writable/javaref"
	"github.com/gowritable/writable/javaref/javatest"
)

func probe(args ...string) javaref.Program {
	return javaref.Program{Main: "io.github.gowritable.probe.Probe", Profile: "probe", Args: args}
}

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got error %v, want one that says %q", err, word)
		}
	}
}

// useEmptyCache leaves Maven's repository where it is.
func useEmptyCache(t *testing.T) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("moves the cache by XDG_CACHE_HOME, as only Linux does")
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
}

// hideJava leaves a machine with neither a JDK nor Maven.
func hideJava(t *testing.T) {
	t.Helper()
	t.Setenv("PATH", t.TempDir())
	t.Setenv("JAVA_HOME", "")
	javaref.HideInstalledJDKs(t)
}

func fakeJDK(t *testing.T, version string) string {
	t.Helper()
	home := t.TempDir()
	err := errors.Join(
		os.Mkdir(filepath.Join(home, "bin"), 0o755),
		os.WriteFile(filepath.Join(home, "bin", "javac"), nil, 0o755),
		os.WriteFile(filepath.Join(home, "release"), []byte(`JAVA_VERSION="`+version+`"`), 0o644))
	if err != nil {
		t.Fatal(err)
	}
	return home
}

func TestMissingPrerequisitesAreNamed(t *testing.T) {
	useEmptyCache(t)
	hideJava(t)
	t.Setenv("DOCKER_HOST", "unix://"+filepath.Join(t.TempDir(), "none.sock"))
	const local = javaref.Local
	for name, c := range map[string]struct {
		options javaref.Options
		want    []string
	}{
		"docker":         {javaref.Options{}, []string{"install or start Docker", "--runner local", "group docker"}},
		"any JDK":        {javaref.Options{Runner: local}, []string{"no JDK 17 or later", "Maven", "--runner container", "Docker"}},
		"old release":    {javaref.Options{Runner: local, JDK: "11"}, []string{"--jdk 11", "needs JDK 17"}},
		"that JDK":       {javaref.Options{Runner: local, JDK: "25"}, []string{"no JDK 25", "--jdk"}},
		"old JDK":        {javaref.Options{Runner: local, JDK: fakeJDK(t, "1.8.0_452")}, []string{"older than JDK 17"}},
		"not a JDK":      {javaref.Options{Runner: local, JDK: t.TempDir()}, []string{"not a JDK's folder"}},
		"maven":          {javaref.Options{Runner: local, JDK: fakeJDK(t, "21.0.2")}, []string{"install Maven"}},
		"JDK folder":     {javaref.Options{JDK: t.TempDir()}, []string{"needs --runner local"}},
		"jar":            {javaref.Options{Classpath: []string{"absent.jar"}}, []string{"--classpath", "absent.jar"}},
		"folder of jars": {javaref.Options{Classpath: []string{filepath.Join(t.TempDir(), "*")}}, []string{"holds no jar"}},
		"version":        {javaref.Options{Hadoop: "../3"}, []string{"not a version"}},
		"runner":         {javaref.Options{Runner: "vm"}, []string{"container or local"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := javaref.Start(t.Context(), c.options)
			wantError(t, err, c.want...)
		})
	}
	_, err := javaref.Classpath(t.Context(), javaref.Options{}, "absent")
	wantError(t, err, `no profile "absent"`)
}

func TestAFailedBuildSaysWhatToDo(t *testing.T) {
	useEmptyCache(t)
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	const advice = "\n[ERROR] \n[ERROR] To see the full stack trace of the errors, re-run Maven with the -e switch."
	for cause, want := range map[string]string{
		"Could not transfer artifact org.apache.hadoop:hadoop-client-api:jar:3.5.0": "settings.xml",
		"Could not find artifact org.apache.hadoop:hadoop-client-api:jar:3.5.0":     "--hadoop",
	} {
		script := "#!/bin/sh\necho '[ERROR] " + cause + advice + "'\nexit 1\n"
		if err := os.WriteFile(filepath.Join(bin, "mvn"), []byte(script), 0o755); err != nil {
			t.Fatal(err)
		}
		_, err := javaref.Start(t.Context(), javaref.Options{Runner: javaref.Local, JDK: fakeJDK(t, "21.0.2")})
		wantError(t, err, cause, want)
		if err != nil && strings.Contains(err.Error(), "-e switch") {
			t.Errorf("the error keeps Maven's advice: %v", err)
		}
	}
}

func TestPomPinsTheDefaultHadoop(t *testing.T) {
	pom, err := os.ReadFile("pom.xml")
	if err != nil || !bytes.Contains(pom, []byte("<hadoop.version>"+javaref.DefaultHadoop+"<")) {
		t.Errorf("pom.xml does not pin %s (%v)", javaref.DefaultHadoop, err)
	}
}

func TestRunPassesAnyBytesThrough(t *testing.T) {
	input := make([]byte, 3<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(input) // it never fails
	program := probe("echo")
	program.Stdin = bytes.NewReader(input)
	if output := javatest.Run(t, program); !bytes.Equal(output, input) {
		t.Errorf("%d bytes went in and %d other bytes came out", len(input), len(output))
	}
}

func TestRunReportsFailure(t *testing.T) {
	options := javatest.Options(t)
	wantError(t, javaref.Run(t.Context(), options, probe("exit", "7")), "Probe", "exit status 7")

	program := probe("echo")
	program.Stdin = iotest.ErrReader(errors.New("bad disk"))
	wantError(t, javaref.Run(t.Context(), options, program), "bad disk")
}

func TestRunSharesFolders(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a b,c:é")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	program := probe("write", filepath.Join(dir, "out"))
	program.Dirs, program.JVMArgs = []string{dir, dir + "/"}, []string{"-Dprobe.text=from Java"}
	javatest.Run(t, program)
	if text, err := os.ReadFile(program.Args[1]); string(text) != "from Java" {
		t.Errorf("read %q, %v", text, err)
	}
}

func TestRunUsesTheChosenJDK(t *testing.T) {
	want, err := javatest.Options(t).JDKRelease()
	if got := string(javatest.Run(t, probe("release"))); got != strconv.Itoa(want) {
		t.Errorf("ran on JDK %s, want %d (%v)", got, want, err)
	}
}

func needContainer(t *testing.T) {
	t.Helper()
	if javatest.Options(t).Runner != javaref.Container {
		t.Skip("is about the container runner")
	}
}

func TestContainerHasNoNetwork(t *testing.T) {
	needContainer(t)
	if got := string(javatest.Run(t, probe("network"))); got != "lo\n" {
		t.Errorf("network interfaces: %q", got)
	}
}

func TestContainerNeedsNoJavaOnTheHost(t *testing.T) {
	needContainer(t)
	javatest.Start(t) // fills Maven's repository, in case the engine has no network
	useEmptyCache(t)
	hideJava(t)
	check(t, javatest.Start(t), `{"op":"encode","type":"vint","value":300}`, `{"hex":"8e012c"}`)
}

func TestConcurrentFirstUse(t *testing.T) {
	options := javatest.Options(t)
	useEmptyCache(t)
	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() {
			if err := javaref.Run(t.Context(), options, probe("exit", "0")); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
}
