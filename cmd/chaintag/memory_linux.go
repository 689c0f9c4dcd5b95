package main

import (
	"math"
	"os"
	"regexp"
	"strconv"
	"syscall"
)

// freeMemory returns about how many more bytes this process can have: the least
// of what the machine, its control group and its own limits leave.
func freeMemory() int64 {
	free := int64(math.MaxInt64)
	leave := func(limit, used int64) {
		if limit > 0 {
			free = min(free, max(limit-used, 1))
		}
	}
	const kB = 1024
	leave(kB*numberIn("/proc/meminfo", `MemAvailable:\s*`), 0)
	leave(numberIn("/sys/fs/cgroup/memory.max", "^"), 0)
	leave(numberIn("/sys/fs/cgroup/memory/memory.limit_in_bytes", "^"), 0)
	for resource, field := range map[int]string{syscall.RLIMIT_AS: "VmSize", syscall.RLIMIT_DATA: "VmData"} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) == nil {
			// The runtime reserves more than it uses, and these limits count that.
			leave(int64(limit.Cur)/3*2, kB*numberIn("/proc/self/status", field+`:\s*`)/3*2)
		}
	}
	return free
}

// numberIn returns the number that follows a pattern in a file, or 0.
func numberIn(path, before string) int64 {
	data, _ := os.ReadFile(path)
	match := regexp.MustCompile(before + `(\d+)`).FindSubmatch(data)
	if match == nil {
		return 0
	}
	n, _ := strconv.ParseInt(string(match[1]), 10, 64)
	return n
}
