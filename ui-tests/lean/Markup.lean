/--
Gives xs[0], or [Default] as in [`List.head?`]; see https://lean-lang.org and [this](nowhere).

<script>alert(1)</script> is <b>text &amp; so is Vec<T>.

```
#eval first [1] -- not Rust
```

    #eval first [] -- nor this

~~~rust
compile_error!("nor this");
~~~

```
an open fence
-/
def first (xs : List Nat) : Nat := xs.headD 0

/-- Of ``` [nothing] <i>. -/
theorem first_nil : first [] = "\n```\n<b>".length - 8 := by decide

/-- A [record]. -/
structure Record where
  /-- A <field>. -/
  field : Nat

/-- Slow, but [never] wrong. -/
partial def settle (n : Nat) : Nat := if n < 2 then first [n] else settle (n / 2)

theorem first_is_large (xs : List Nat) : first xs > 9 := sorry
