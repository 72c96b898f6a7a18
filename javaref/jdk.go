package javaref

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
)

// orContainer ends the message for anything that the local runner lacks.
const orContainer = "or use --runner container, which needs only Docker"

// A jdk is a Java installation on this host.
type jdk struct {
	home    string
	release int
}

func (j jdk) tool(name string) string { return filepath.Join(j.home, "bin", name) }

// environment sets a locale too: in the POSIX one, Java can open only ASCII paths.
func (j jdk) environment() []string {
	return append(os.Environ(), "JAVA_HOME="+j.home, "LC_ALL=C.UTF-8")
}

// JavaHome returns the folder of the JDK that the local runner would use.
func JavaHome(options Options) (string, error) {
	found, err := findJDK(options.JDK)
	return found.home, err
}

// findJDK returns the JDK that [Options.JDK] names.
func findJDK(name string) (jdk, error) {
	release, err := strconv.Atoi(name)
	if name != "" && err != nil {
		return inspectJDK(name)
	}
	if name != "" && release < minJDK {
		return jdk{}, fmt.Errorf("--jdk %s: the Java reference needs JDK %d or later", name, minJDK)
	}
	for _, home := range candidateHomes(name) {
		if found, err := inspectJDK(home); err == nil && (name == "" || found.release == release) {
			return found, nil
		}
	}
	if name == "" {
		return jdk{}, fmt.Errorf("no JDK %d or later was found: install one (a JRE is not enough) and Maven, set JAVA_HOME, %s", minJDK, orContainer)
	}
	return jdk{}, fmt.Errorf("no JDK %d was found: install it, give its folder with --jdk, %s", release, orContainer)
}

// candidateHomes lists the places where a JDK may be, the user's own choice first.
func candidateHomes(release string) []string {
	homes := []string{os.Getenv("JAVA_HOME")}
	if java, err := exec.LookPath("java"); err == nil {
		if java, err = filepath.EvalSymlinks(java); err == nil {
			homes = append(homes, filepath.Dir(filepath.Dir(java)))
		}
	}
	// GitHub's runners name each JDK in a variable.
	homes = append(homes, os.Getenv("JAVA_HOME_"+release+"_X64"), os.Getenv("JAVA_HOME_"+release+"_ARM64"))
	for _, pattern := range installFolders {
		matches, _ := filepath.Glob(pattern) // the patterns are well formed
		homes = append(homes, matches...)
	}
	return homes
}

var installFolders = []string{
	"/usr/lib/jvm/*",
	"/Library/Java/JavaVirtualMachines/*/Contents/Home",
	"/opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home",
	"C:/Program Files/*/jdk*",
}

func inspectJDK(home string) (jdk, error) {
	if home == "" {
		return jdk{}, errors.New("no JDK folder is given")
	}
	home, err := filepath.Abs(home)
	if err != nil {
		return jdk{}, err
	}
	found := jdk{home: home}
	text, err := os.ReadFile(filepath.Join(home, "release"))
	if err == nil {
		_, err = exec.LookPath(found.tool("javac"))
	}
	if err != nil {
		return jdk{}, fmt.Errorf("%s is not a JDK's folder: %w", home, err)
	}
	if version := regexp.MustCompile(`JAVA_VERSION="(\d+)`).FindSubmatch(text); version != nil {
		found.release, _ = strconv.Atoi(string(version[1])) // digits only
	}
	if found.release < minJDK {
		return jdk{}, fmt.Errorf("%s is older than JDK %d: install a later one, %s", home, minJDK, orContainer)
	}
	return found, nil
}
