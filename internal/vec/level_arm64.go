//go:build !purego

package vec

func available() []level { return []level{portable, neon} }
