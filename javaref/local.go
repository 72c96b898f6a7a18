package javaref

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
)

// A localJVM is the java of a JDK on this host.
type localJVM struct {
	jdk       jdk
	classpath []string
}

func prepareLocal(ctx context.Context, options Options, profile string) (jvm, error) {
	found, err := findJDK(options.JDK)
	if err != nil {
		return nil, err
	}
	classpath, err := Classpath(ctx, options, profile)
	return localJVM{found, classpath}, err
}

func (l localJVM) run(ctx context.Context, args, _ []string, streams streams) error {
	classpath := strings.Join(l.classpath, string(os.PathListSeparator))
	cmd := exec.CommandContext(ctx, l.jdk.tool("java"), append([]string{"-cp", classpath}, args...)...)
	cmd.Env = l.jdk.environment()
	cmd.Stdout, cmd.Stderr = streams.stdout, streams.stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	// Unlike a kill, this lets the JVM end its own children first.
	cmd.Cancel, cmd.WaitDelay = stdin.Close, exitGrace
	if err := cmd.Start(); err != nil {
		return err
	}
	go streams.feed(stdin)
	return cmd.Wait()
}

// localMaven returns the host's Maven, on the JDK of the given name.
func localMaven(jdkName string) (maven, error) {
	found, err := findJDK(jdkName)
	if err != nil {
		return nil, err
	}
	mvn, err := exec.LookPath("mvn")
	if err != nil {
		return nil, errors.New("mvn is not on PATH: install Maven, " + orContainer)
	}
	return func(ctx context.Context, project string, args []string, log io.Writer) error {
		cmd := exec.CommandContext(ctx, mvn, args...)
		cmd.Dir, cmd.Env = project, found.environment()
		cmd.Stdout, cmd.Stderr, cmd.WaitDelay = log, log, exitGrace
		return cmd.Run()
	}, nil
}
