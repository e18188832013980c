:- use_module(support).
:- use_module(library(zlib)).

mln(Files, Arguments, Status, Output, Errors) :-
    in_scratch(( forall(member(Name-Text, Files), write_file(Name, Text)),
                 hunch([mln|Arguments], Status, Output, Errors) )).

answers(Output, Pairs) :-
    split_string(Output, "\n", "", Lines),
    findall(Atom-P, ( member(Line, Lines), split_string(Line, " ", "", [Atom, Text]), number_string(P, Text) ), Pairs).

infers(Mln, Db, Arguments, Expected) :-
    mln(['a.mln'-Mln, 'a.db'-Db], [infer, '-i', 'a.mln', '-e', 'a.db'|Arguments], 0, Output, _),
    answers(Output, Found),
    findall(Atom-P, ( member(Atom-Expression, Expected), P is Expression ), Values),
    assertion(same_distribution(Found, Values)).

smokers("// people
Friends(person, person)
Smokes(person) /* and
   their health */ Cancer(person)
1.5 Smokes(x) =>
    Cancer(x)
2.2 Friends(x, y) => (Smokes(x) <=> Smokes(y))
").

:- begin_tests(alchemy).

test(evidence_closes_a_predicate_and_clauses_share_a_weight) :-
    smokers(Mln),
    infers(Mln, "Friends(Anna, Bob)\nSmokes(Anna)", ['-q', 'Cancer'],
           ["Cancer(Anna)"-1 / (1 + exp(-1.5)), "Cancer(Bob)"-0.5]),
    infers(Mln, "Friends(Anna, Bob)\nSmokes(Anna)\nCancer(Bob)", ['-q', 'Smokes'], ["Smokes(Bob)"-1 / (1 + exp(-1.1))]),
    infers(Mln, "Friends(Anna, Bob)\nSmokes(Anna)\n?Smokes(Bob)\nSmokes(Eve)",
           ['-q', 'Friends(Eve,Anna)', '-cw', 'Cancer'],
           ["Friends(Eve,Anna)"-0.5]).

test(files_as_windows_saves_them) :-
    infers("\uFEFFRain(day)\r\n\r\n1 Rain(d)\r\n", "\uFEFFRain(007)\r\n\r\n?Rain(\"a,b\")\r\n?Rain(Zo\u00EB)",
           ['-q', 'Rain'],
           ["Rain(\"a,b\")"-1 / (1 + exp(-1)), "Rain(Zo\u00EB)"-1 / (1 + exp(-1))]).

test(carriage_returns_end_lines) :-
    infers("// two\rA\rB\rC /* and\r*/\rA ^ !B => C.", "// facts\rA\r!B", ['-q', 'C'], ["C"-1]).

test(names_in_another_encoding_do_not_merge,
     forall(member(Db-Place, ['P(A)\nP(Zo\u00EB)\n?P(Zo\u00E9)'-"a.db:2", 'P(\u00F6\u0092\u0092\u0092)'-"a.db:1"]))) :-
    in_scratch(( write_file('a.mln', "P(t)"),
                 setup_call_cleanup(open('a.db', write, Out, [encoding(iso_latin_1)]),
                                    write(Out, Db),
                                    close(Out)),
                 hunch([mln, infer, '-i', 'a.mln', '-e', 'a.db', '-q', 'P'], 1, "", Errors) )),
    contains(Errors, [Place, "not UTF-8"]).

test(gzip) :-
    in_scratch(( write_file('a.mln', "Rain(day)\nWet(day)\nRain(d) => Wet(d)."),
                 setup_call_cleanup(gzopen('a.db.gz', write, Out), write(Out, 'Rain(1)'), close(Out)),
                 hunch([mln, infer, '-i', 'a.mln', '-e', 'a.db.gz', '-q', 'Wet', '-r', out], 0, "", _),
                 read_file_to_string(out, "Wet(1) 1\n", [])
               )).

test(exclusive_arguments) :-
    infers("side = {Head, Tail, Edge}\nShows(coin, side!)\n0.6931471805599453 Shows(c, Head)", "!Shows(C, Edge)",
           ['-q', 'Shows'],
           ["Shows(C,Head)"-2 / 3, "Shows(C,Tail)"-1 / 3]).

test(existential) :-
    infers("drink = {Tea, Coffee, Juice}\nHas(drink)\nEXIST d Has(d).", "", ['-q', 'Has'],
           ["Has(Tea)"-4 / 7, "Has(Coffee)"-4 / 7, "Has(Juice)"-4 / 7]).

test(functions_and_arithmetic) :-
    infers("int = {1, ..., 3}\nOn(int)\nint next(int)\nOn(next(x)).\nx + 1 >= 3 ^ x != 3 => !On(x).",
           "3 = next(1)\n3 = next(2)\n3 = next(3)", ['-q', 'On'],
           ["On(1)"-0.5, "On(2)"-0, "On(3)"-1]).

test(best_world) :-
    mln(['a.mln'-"A\nB\nA v B.\n-2 A\n-1 B"], [infer, '-i', 'a.mln', '-q', 'A,B', '-m'], 0, "B\n", _).

test(method_is_named, forall(member(Flag-Name, ['-ms'-"mc_sat", '--mean-field'-"mean_field", '--exact'-"exact"]))) :-
    mln(['a.mln'-"A\nB\n1 A v B"], [infer, '-i', 'a.mln', '-q', 'A', Flag, '--json'], 0, Output, Errors),
    contains(Output, [Name, "\"atom\":\"A\""]),
    contains(Errors, [Name, "2 unknown atoms"]).

test(printed_rules_mean_the_same) :-
    smokers(Mln),
    Files = ['a.mln'-Mln, 'a.db'-"Friends(Anna, Bob)\n?Friends(Bob, Anna)\nSmokes(Anna)"],
    Arguments = ['-i', 'a.mln', '-e', 'a.db', '-q', 'Cancer(Bob)', '-ow', 'Smokes'],
    mln(Files, [infer, '--print-rules'|Arguments], 0, Program, _),
    mln(Files, [infer|Arguments], 0, Output, _),
    answers(Output, [_-Expected]),
    with_program(Program, Module, ( Module:query(Goal), Module:prob(Goal, Found) )),
    assertion(near(Found, Expected)).

test(learned_file_reads_back) :-
    in_scratch(( write_file('a.mln', "day = {1,...,4}\nRain(day, town)\nRain(d, +t)"),
                 write_file('a.db', "Rain(1, X)\nRain(2, X)\nRain(3, X)"),
                 write_file('b.db', "Rain(1, Y)"),
                 hunch([mln, learn, '-i', 'a.mln', '-t', 'a.db,b.db', '-o', 'b.mln', '-noPrior', '-noAddUnitClauses'],
                       0, "", _),
                 hunch([mln, infer, '-i', 'b.mln', '-q', 'Rain(1,t)'], 0, Output, _)
               )),
    answers(Output, ["Rain(1,X)"-X, "Rain(1,Y)"-Y]),
    assertion(abs(X - 0.75) + abs(Y - 0.25) < 1.0e-6).

test(unit_clauses_are_added) :-
    mln(['a.mln'-"Rain(day)", 'a.db'-"Rain(A)\nRain(B)\nRain(C)\n!Rain(D)\n?Rain(E)"],
        [learn, '-i', 'a.mln', '-t', 'a.db', '-ne', 'Rain', '-noPrior'], 0, Output, _),
    contains(Output, ["1.09", " Rain(a1)"]).

test(bad_input, forall(bad(Formula, Db, Parts))) :-
    string_concat("Smokes(person)\nWrote(person, paper)\n", Formula, Mln),
    mln(['a.mln'-Mln, 'a.db'-Db], [learn, '-i', 'a.mln', '-t', 'a.db'], 1, "", Errors),
    contains(Errors, Parts).

bad("Wrote(x, p) => Smokes(x).", "Wrote(Anna, P1)", ["a.mln:3", "Wrote(Anna, P1)==>Smokes(Anna)"]).
bad("Smokes(x) => Coughs(x)", "", ["a.mln:3", "Coughs is not declared"]).
bad("Smokes(x, y) v Smokes(x)", "", ["a.mln:3", "1 argument"]).
bad("Wrote(x, p) => Smokes(p)", "", ["a.mln:3", "p is of type paper and also of type person"]).
bad("1.5 Smokes(x).", "", ["a.mln:3", "not both"]).
bad("Smokes(x) => (", "", ["a.mln:3", "Syntax error"]).
bad("/*\r*/ 1e999 Smokes(x)", "", ["a.mln:4", "too large"]).
bad("**************Smokes(x)", "", ["a.mln:3", "more than 10,000"]).
bad("", "\nCoughs(Anna)", ["a.db:2", "Coughs(Anna)", "not declared"]).
bad("", "Smokes(Anna, Bob)", ["a.db:1", "1 argument"]).
bad("", "Wrote(Anna, P1)\nSmokes(P1)", ["a.db:2", "P1 is of type paper, not person"]).
bad("", "0.8 Smokes(Anna)", ["a.db:1", "expected an atom"]).
bad("", "Smokes(Anna)\n!Smokes(Anna)", ["Smokes(Anna) two different"]).

test(wrong_call) :-
    mln(['a.mln'-"A"], [infer, '-i', 'a.mln'], 2, "", _),
    mln(['a.mln'-"A"], [infer, '-i', 'a.mln', '-q', 'A', '-r', 'a.mln'], 2, "", _).

:- end_tests(alchemy).
