package javaref

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"sync"
	"time"

	"github.com/moby/moby/api/pkg/stdcopy"
	"github.com/moby/moby/api/types/container"
	"github.com/moby/moby/api/types/mount"
	"github.com/moby/moby/client"
	"github.com/testcontainers/testcontainers-go"
	tclog "github.com/testcontainers/testcontainers-go/log"
)

const (
	noNetwork = "none"

	// engineTimeout bounds a request that an engine in good health answers at once.
	engineTimeout = 30 * time.Second
)

// An engine is a connection to Docker.
type engine struct{ *testcontainers.DockerProvider }

func (e engine) close() { _ = e.Close() } // it only drops idle connections

// configureTestcontainers makes the two settings that exist only for the whole
// process. The reaper is a pulled image that opens a port, and ours need no reaper.
var configureTestcontainers = sync.OnceValue(func() error {
	tclog.SetDefault(log.New(io.Discard, "", 0))
	const noReaper = "TESTCONTAINERS_RYUK_DISABLED"
	if _, chosen := os.LookupEnv(noReaper); chosen {
		return nil
	}
	return os.Setenv(noReaper, "true")
})

func connect(ctx context.Context) (engine, error) {
	if err := configureTestcontainers(); err != nil {
		return engine{}, err
	}
	var provider *testcontainers.DockerProvider
	err := pingNamedEngine(ctx)
	if err == nil {
		provider, err = testcontainers.NewDockerProvider(testcontainers.WithDefaultBridgeNetwork(noNetwork))
	}
	if err != nil {
		return engine{}, fmt.Errorf("no Docker engine answers: install or start Docker, or use --runner local, which needs a JDK and Maven\n"+
			"If Docker is running, check that your user may use it (on Linux, the group docker) and DOCKER_HOST. The last attempt gave: %w", err)
	}
	return engine{provider}, nil
}

// pingNamedEngine fails if DOCKER_HOST names an engine that does not answer,
// where testcontainers would go on to use another.
func pingNamedEngine(ctx context.Context) error {
	if os.Getenv(client.EnvOverrideHost) == "" {
		return nil
	}
	named, err := client.New(client.FromEnv)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, engineTimeout)
	defer cancel()
	_, err = named.Ping(ctx, client.PingOptions{})
	return errors.Join(err, named.Close())
}

// A containerSpec is one command in a container of its own.
type containerSpec struct {
	image   string
	command []string
	env     map[string]string
	mounts  []mount.Mount
	online  bool
	streams streams
}

func (s *containerSpec) request() testcontainers.ContainerRequest {
	return testcontainers.ContainerRequest{
		Image:      s.image,
		Entrypoint: s.command,
		Env:        s.env,
		ConfigModifier: func(c *container.Config) {
			uid, gid := hostUser()
			c.User = uid + ":" + gid
			c.Hostname = "localhost" // the one name that resolves without a network
			// The engine closes the standard input when our connection to it ends.
			c.AttachStdin, c.OpenStdin, c.StdinOnce = true, true, true
		},
		HostConfigModifier: func(h *container.HostConfig) {
			h.AutoRemove, h.Mounts = true, s.mounts
			h.LogConfig.Type = "none" // or the engine would store every reply
			if !s.online {
				h.NetworkMode = noNetwork
			}
		},
	}
}

// runContainer runs a command to its end. The container is gone when it returns.
func runContainer(ctx context.Context, spec containerSpec) error {
	engine, err := connect(ctx)
	if err != nil {
		return err
	}
	defer engine.close()
	docker := engine.Client()
	created, err := engine.CreateContainer(ctx, spec.request())
	if err != nil {
		return err
	}
	id := created.GetContainerID()

	// Waiting and attaching come before the start, so that neither output nor exit is missed.
	cleanup, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	removed := docker.ContainerWait(cleanup, id, client.ContainerWaitOptions{Condition: container.WaitConditionRemoved})
	err = startAttached(ctx, docker, created, spec.streams)
	if err != nil {
		defer time.AfterFunc(engineTimeout, cancel).Stop()
		// This fails if the container is already removing itself; the wait covers both.
		_, _ = docker.ContainerRemove(cleanup, id, client.ContainerRemoveOptions{Force: true})
	}
	select {
	case waitErr := <-removed.Error:
		return errors.Join(err, waitErr)
	case exit := <-removed.Result:
		if err == nil && exit.StatusCode != 0 {
			return fmt.Errorf("exit status %d", exit.StatusCode)
		}
		return err
	}
}

// startAttached starts the container and passes its streams on until its output ends.
func startAttached(ctx context.Context, docker client.APIClient, c testcontainers.Container, streams streams) error {
	attached, err := docker.ContainerAttach(ctx, c.GetContainerID(),
		client.ContainerAttachOptions{Stream: true, Stdin: true, Stdout: true, Stderr: true})
	if err != nil {
		return err
	}
	defer attached.Close()
	defer context.AfterFunc(ctx, attached.Close)()
	if err := c.Start(ctx); err != nil {
		return err
	}
	go streams.feed(attached.Conn)
	_, err = stdcopy.StdCopy(streams.stdout, streams.stderr, attached.Reader)
	return err
}
