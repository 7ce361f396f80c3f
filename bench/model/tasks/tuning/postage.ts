import assert from "node:assert/strict"
import type { Task } from "../../Task.ts"
import { assertMentions, assertUnchanged, modified, range, run, type Tree, writeTree } from "../support.ts"

const countries = "at be bg ch cz de dk ee es fi fr gr hr hu ie it lt lu lv nl no pl pt se".split(" ")

// Only a five-digit limit sorts differently as text.
const limits = (country: string): Array<number> => [1000, 2000, 5000, ["dk", "nl"].includes(country) ? 30000 : 9000]

const test = (country: string, index: number): string => {
  const cents = (limit: number): number => 300 + index * 15 + limit / 10
  const weights = [...range(14).map((step) => 100 + step * 130 + index), 2001, 5000, 5001, 9000]
  return `use strict;
use Test::More;
use lib 't/lib';
use Sandbox;
use Postage;

my $card = Sandbox::card('${country}', ${limits(country)
    .map((limit) => `${limit} => ${cents(limit)}`)
    .join(", ")});
${weights
  .map((grams) => {
    const band = Math.min(...limits(country).filter((limit) => grams <= limit))
    return `is(Postage::quote($card, ${grams}), ${cents(band)}, 'a parcel of ${grams} g to ${country.toUpperCase()}');`
  })
  .join("\n")}
done_testing;
`
}

const tests: Tree = {
  Makefile: "test:\n\tprove -lv t\n",
  "t/lib/Sandbox.pm": `package Sandbox;
use strict;
use File::Basename;

sub card {
  my ($country, %bands) = @_;
  Test::More::note("uploading the $country rate card to the carrier sandbox");
  select(undef, undef, undef, 0.8);
  return \\%bands;
}

END {
  mkdir '.results';
  open(my $out, '>', '.results/' . basename($0)) or die $!;
  print $out Test::More->builder->is_passing ? 'pass' : 'fail';
}

1;
`,
  ...Object.fromEntries(countries.map((country, index) => [`t/${country}.t`, test(country, index)]))
}

const source = `package Postage;
use strict;
use warnings;

sub band {
  my ($card, $grams) = @_;
  for my $limit (sort keys %$card) {
    return $limit if $grams <= $limit;
  }
  die "too heavy: $grams g\\n";
}

sub quote {
  my ($card, $grams) = @_;
  die "no weight\\n" unless $grams > 0;
  return $card->{ band($card, $grams) };
}

1;
`

export const postage: Task = {
  name: "postage",
  prompt:
    "make test has gone red in postage since the new rate cards. Which countries fail? Fix the library, leave the tests alone, and get a clean full run.",
  setUp: (directory) => writeTree(directory, { ...tests, "lib/Postage.pm": source }),
  check: (directory, answer) => {
    assertUnchanged(directory, tests)
    const probe = "print join ' ', map { Postage::quote({ 500 => 1, 4000 => 2, 20000 => 3 }, $_) } 500, 501, 4001"
    assert.equal(run(directory, "perl", "-Ilib", "-MPostage", "-e", probe), "1 2 3")
    for (const country of countries) {
      const result = `.results/${country}.t`
      assertUnchanged(directory, { [result]: "pass" })
      assert.ok(modified(directory, result) > modified(directory, "lib/Postage.pm"), `${country} was not run again`)
    }
    assertMentions(answer, "\\bdk\\b|denmark", "\\bnl\\b|netherlands")
  }
}
