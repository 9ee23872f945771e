//go:build unix

package examples_test

import (
	"encoding/xml"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const counterSpec = `type state = { n : int }
type action = Up | Down | Tick
type output = int
init zero: { n = 0 }
scenario up
  on Up
  given (s.n < 2)
  then ({ n = s.n + 1 })
  emits s.n + 1
scenario down
  on Down
  given (s.n > 0)
  then ({ n = s.n - 1 })
  emits s.n - 1
scenario at_zero (refused)
  on Down
  given (s.n = 0)
`

// counterAdapter starts a child that would outlive it, then does as its argument says when Down is called.
const counterAdapter = `import json, os, subprocess, sys, time
child = subprocess.Popen(["sleep", "600"])
with open("pids", "a") as pids:
    print(os.getpid(), child.pid, file=pids)
n = 0
for line in sys.stdin:
    request = json.loads(line)
    action = request.get("action")
    n = {None: 0, "Up": n + 1, "Down": n - 1}[action]
    reply = {"ok": True, "result": n, "state": {"n": n}} if n >= 0 else {"refused": "zero"}
    n = max(n, 0)
    if action == "Down":
        exec(sys.argv[1])
    print(json.dumps(reply), flush=True)
`

func counter(t *testing.T) project {
	p := copyOf(t, "")
	p.write("counter.spec", counterSpec)
	p.write("adapter.py", counterAdapter)
	return p
}

func doing(code string) string { return python + " adapter.py '" + code + "'" }

// leavesNoProcess allows a moment for a signal to act. A zombie has ended, whether or not it has been collected.
func (p project) leavesNoProcess() {
	p.Helper()
	for field := range strings.FieldsSeq(p.read("pids")) {
		pid, err := strconv.Atoi(field)
		must(p.T, err)
		for try := 0; syscall.Kill(pid, 0) == nil; try++ {
			if stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); strings.Contains(string(stat), ") Z") {
				break
			}
			if time.Sleep(10 * time.Millisecond); try == 1000 {
				p.Fatalf("process %d is still running", pid)
			}
		}
	}
}

func TestFaultyAdapters(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, code string
		exit       int
		says       string
	}{
		{"correct", "pass", 0, "4/4 transitions, 1/1 refusals; passed"},
		{"hangs", `print("stuck", file=sys.stderr); time.sleep(600)`, 1, "no reply within 2s…1. Up…stuck"},
		{"crashes", "1/0", 1, "ended without a reply (exit status 1)…ZeroDivisionError…--replay '[[\"Down\"]]'"},
		{"prints noise", `print("connecting")`, 1, `printed "connecting", which is no reply`},
		{"logs in JSON", `print(json.dumps({"level": "info"}))`, 1, `the protocol has no key "level"`},
		{"answers twice", "print(json.dumps(reply))", 1, "already had its answer"},
		{"says nothing of the outcome", "reply = {}", 1, "exactly one of"},
		{"lacks an action", `reply = {"error": "no such action"}`, 1, "1. Down…an error: no such action"},
		{"misspells a field", `reply["state"] = {"m": n}`, 1, `the model has no field "m"`},
		{"reports a wrong state", `reply["state"] = {"n": 7}`, 1, "state.n is 7, but should be 0"},
		{"gives no result", `reply.pop("result", 0)`, 3, "never gave the result of `Down`"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := counter(t)
			timeout := "1m"
			if c.name == "hangs" {
				timeout = "2s"
			}
			p.says(c.exit, c.says, "test", "--adapter", doing(c.code), "--timeout", timeout)
			p.leavesNoProcess()
		})
	}
	p := counter(t)
	p.says(1, "exit status 127…no-such-program", "test", "--adapter", "no-such-program")
	p.says(2, "there is no system to test…--adapter", "test")
	p.says(2, "not a JSON array", "test", "--adapter", doing("pass"), "--replay", "Up")
	p.says(2, "does not say how step 3", "test", "--adapter", doing("pass"), "--replay", `[["Up"],["Up"],["Up"]]`)
	p.says(0, "2 steps; passed", "test", "--adapter", doing("pass"), "--replay", `[["Up"],["Down"]]`)
	p.leavesNoProcess()
}

func TestInterruptEndsTheAdapter(t *testing.T) {
	t.Parallel()
	p := counter(t)
	command := exec.Command(tool, "test", "--timeout", "1h", "--adapter", doing(`open("stuck", "w"); time.sleep(600)`))
	command.Dir = p.dir
	must(t, command.Start())
	for range 6000 {
		if _, err := os.Stat(filepath.Join(p.dir, "stuck")); err == nil {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	must(t, command.Process.Signal(os.Interrupt))
	if err := command.Wait(); command.ProcessState.ExitCode() != 2 {
		t.Errorf("it ends with %v", err)
	}
	p.leavesNoProcess()
}

func TestRecordConfirmsEveryScenario(t *testing.T) {
	t.Parallel()
	p := copyOf(t, "")
	p.exits(0, tool, "demo", "copy", "bookings", ".")
	p.says(0, `"scenarios_confirmed_pct":0`, "check", "--json")
	p.says(0, "Recorded", "test", "--adapter", python+" adapter.py", "--record", "--junit", "report.xml")
	p.says(0, `"scenarios_confirmed_pct":100…"contradicted":0`, "check", "--json")
	var report struct {
		Failures int `xml:"failures,attr"`
		Cases    []struct {
			Name string `xml:"name,attr"`
		} `xml:"testcase"`
	}
	if must(t, xml.Unmarshal([]byte(p.read("report.xml")), &report)); report.Failures != 0 || len(report.Cases) != 10 {
		t.Errorf("the report is %+v", report)
	}

	p.replace("service.py", "BUSY_EVERY = 3", "BUSY_EVERY = 1")
	p.says(3, "No test saw the system carry out `Book`", "test", "--adapter", python+" adapter.py", "--step-bound", "20")
}

func TestEventsOfASpec(t *testing.T) {
	t.Parallel()
	p := counter(t)
	p.write("counter.spec", counterSpec+"scenario tick (event)\n  on Tick\n  given (s.n = 2)\n  then ({ n = 0 })\n")
	p.replace("adapter.py", `    action = request.get("action")`, `    action = request.get("action")
    if request["op"] == "poll":
        ticks = [{"action": "Tick"}] if n == 2 and sys.argv[1] == "pass" else []
        n = 0 if ticks else n
        print(json.dumps({"ok": True, "events": ticks}), flush=True)
        continue`)
	p.says(0, "5/5 transitions", "test", "--adapter", doing("pass"))
	p.says(1, "the event Tick…no event within 50ms…\"wait\"]", "test", "--adapter", doing("None"), "--wait", "50ms")
	p.replace("counter.spec", "(event)", "(event, may)")
	p.says(0, "Not observed: 1 legal step…tick", "test", "--adapter", doing("None"), "--wait", "50ms")
}

func TestCordMachines(t *testing.T) {
	t.Parallel()
	p := copyOf(t, "testdata/locker")
	p.write("locker.cord", `config All { action all Locker; }
machine Model() : All { construct model program from All }
machine Visits() : All { (Enter; Put; Take; Shut)* || Model }
machine Cases() : All { construct test cases for Visits }
`)
	for _, machine := range []string{"Visits", "Cases"} {
		p.says(0, machine+": …passed", "test", machine)
		p.with("BUG=reused-id").catches(machine, machine)
		p.says(0, strings.ToLower(machine)+".json", "generate", machine, "--lang", "json")
	}
}

func TestCopiesThatStartApartAreNotTested(t *testing.T) {
	t.Parallel()
	p := counter(t)
	p.write("counter.spec", counterSpec+"init one: { n = 1 }\n")
	p.write("counter.cord", `config All { action all Counter; }
machine Model() : All { construct model program from All }
machine Twice() : All { (down || Model) || (_ || Model) }
machine Once() : All { down || _ || Model }
`)
	p.says(2, "cannot tell a system which to start in", "generate", "Twice", "--lang", "json")
	p.exits(0, tool, "generate", "Once", "--lang", "json")
}

func TestCollectionsOfASpecAreInAnyOrder(t *testing.T) {
	t.Parallel()
	p := copyOf(t, "")
	p.write("tags.spec", `type state = { on : int Set.t; order : int list }
type action = Tag of int
type output = int Set.t
init none: { on = Set.empty; order = [] }
scenario tag
  on Tag n
  when (1 <= n && n <= 2 && not (Set.mem n s.on))
  then ({ on = Set.add n s.on; order = n :: s.order })
  emits Set.add n s.on
`)
	p.write("adapter.py", `import json, sys
for line in sys.stdin:
    request = json.loads(line)
    order = [request["args"]["value"], *order] if request["op"] == "call" else []
    print(json.dumps({"ok": True, "result": order, "state": {"on": order, "order": eval(sys.argv[1])}}), flush=True)
`)
	p.says(0, "4/4 transitions", "test", "--adapter", doing("order"))
	p.says(1, "state.order[0] is 1, but should be 2", "test", "--adapter", doing("sorted(order)"))
}

func TestASliceForbidsNothing(t *testing.T) {
	t.Parallel()
	p := counter(t)
	p.replace("adapter.py", `if action == "Down":`, `if action == "Up" and n == 2:`)
	p.write("counter.spec", strings.Replace(counterSpec, "scenario up", "scenario up (may)", 1)+
		"scenario jump (may)\n  on Up\n  given (s.n = 1)\n  then ({ n = 9 })\n  emits 9\n")
	p.write("counter.cord", `config All { action all Counter; }
machine Model() : All { construct model program from All }
machine Steady() : All { (up | down)* || Model }
`)
	p.says(0, "Not observed…passed", "test", "Steady", "--adapter", doing(`n = 9; reply = {"ok": True, "result": 9}`))
	p.says(1, "the result 8", "test", "Steady", "--adapter", doing(`reply = {"ok": True, "result": 8}`))
	p.exits(0, tool, "generate", "Steady", "--lang", "json")
	if suite := p.read("conformance/steady.json"); !strings.Contains(suite, `"skip_if":[{"result":9}]`) {
		t.Errorf("the tests do not allow the jump:\n%s", suite)
	}
}

// boxSpec has a record for its action, so every call is "step".
const boxSpec = `type op = Put | Take | Ping
type state = { n : int }
type action = { op : op }
type output = Done | Busy
init one: { n = 1 }
scenario put (may)
  when (a.op = Put && s.n < 2)
  then ({ n = s.n + 1 })
  emits Done
scenario busy (may)
  when (a.op = Put && s.n < 2)
  emits Busy
scenario take
  when (a.op = Take && s.n > 0)
  then ({ n = s.n - 1 })
  emits Done
scenario ping (event, may)
  when (a.op = Ping && s.n = 2)
`

// boxAdapter is busy at as many calls of Put as its argument says, and never pings.
const boxAdapter = `import json, sys
for line in sys.stdin:
    request, result = json.loads(line), "Done"
    if request["op"] == "reset":
        n, busy = 1, int(sys.argv[1])
    elif request["op"] == "poll":
        pass
    elif request["args"]["op"] == "Take":
        n -= 1
    elif busy:
        busy, result = busy - 1, "Busy"
    else:
        n += 1
    print(json.dumps({"ok": True, "result": result, "state": {"n": n}, "events": []}), flush=True)
`

func TestStallsAndSilence(t *testing.T) {
	t.Parallel()
	p := copyOf(t, "")
	p.write("box.spec", boxSpec)
	p.write("adapter.py", boxAdapter)
	p.write("box.cord", `config All { action all Box; }
machine Brisk() : All { (put; take) || construct model program }
machine Pinged() : All { (put; ping) || construct model program }
`)
	p.says(0, "✓ put", "test", "--adapter", doing("5"), "--wait", "10ms")
	p.says(3, "No test saw the system carry out `put`", "test", "--adapter", doing("-1"), "--wait", "10ms")
	p.says(0, "2/2 transitions", "test", "Brisk", "--adapter", doing("2"))
	p.says(0, "1/2 transitions", "test", "Pinged", "--adapter", doing("0"), "--wait", "10ms")
	p.replace("box.spec", "(event, may)", "(event)")
	p.says(1, "no event within 10ms", "test", "Pinged", "--adapter", doing("0"), "--wait", "10ms")
}

func TestStepsThatTheModelDoesNotTake(t *testing.T) {
	t.Parallel()
	p := counter(t)
	p.replace("adapter.py", `{None: 0,`, `{None: 0, "Log": n,`)
	p.write("counter.cord", `config All { action all Counter; }
config Logged : All { action abstract int Log(int level); }
machine Once() : All { up || construct model program }
machine Plain() : All { up/1; down/0 }
machine Before() : Logged { Log(1); Once }
machine After() : Logged { Once; Log(1) }
machine Open() : Logged { Log }
`)
	for _, machine := range []string{"Plain", "Before", "After"} {
		p.says(0, "2/2 transitions", "test", machine, "--adapter", doing("pass"))
	}
	p.says(1, "the result 7", "test", "Plain", "--adapter", doing(`reply["result"] = 7`))
	p.says(2, "leaves a value of Log(", "test", "Open", "--adapter", doing("pass"))
	p.exits(0, tool, "generate", "After", "--lang", "pytest")
	p.with("SPECLOOM_ADAPTER="+doing("pass")).exits(0, python, "-m", "pytest", "conformance")
}
