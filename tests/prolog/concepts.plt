:- use_module(library(hunch)).
:- use_module(library(hunch/rule_builders)).
:- use_module(library(process)).
:- use_module(library(random)).
:- use_module(support).

% Two inputs, each with three true-or-false concepts and one of three kinds, and one pair with one of two relations.
% A row is the logits of all three networks. The pair's are the last two of its first input.
fixed_program(Rows, Extra, Text) :-
    format(string(Text),
           ":- dataset(x, rows(Row, member(Row, ~q))).
            :- network(a, layers([slice(0, 3)])).
            :- network(b, layers([slice(3, 3)])).
            :- network(c, layers([slice(6, 2)])).
            :- concepts(a, [p/1, q/1, r/1]).
            :- concepts(b, one([cat/1, dog/1, fox/1])).
            :- concepts(c, one([near/2, far/2]), [over(pair)]).
            pair(x(0), x(1)).
            first(x(0)).
            ~s", [Rows, Extra]).

random_rows(Rows) :-
    findall(Row, ( between(1, 2, _), findall(Z, ( between(1, 8, _), random_between(-16, 16, N), Z is N / 8.0 ), Row) ), Rows).

% A variable is a list of `Atom-Probability`, where `\+ Atom` stands for a false concept.
variables(Rows, Variables) :-
    findall(Variable,
            ( nth0(N, Rows, [P, Q, R, Cat, Dog, Fox, Near, Far]),
              (   member(Name-Z, [p-P, q-Q, r-R]), Atom =.. [Name, x(N)], Logits = [Atom-Z, (\+ Atom)-0]
              ;   Logits = [cat(x(N))-Cat, dog(x(N))-Dog, fox(x(N))-Fox]
              ;   N =:= 0, Logits = [near(x(0), x(1))-Near, far(x(0), x(1))-Far]
              ),
              softmax(Logits, Variable)
            ),
            Variables).

softmax(Logits, Probabilities) :-
    aggregate_all(sum(exp(Z)), member(_-Z, Logits), Total),
    findall(Atom-P, ( member(Atom-Z, Logits), P is exp(Z) / Total ), Probabilities).

random_formula(0, Inputs, Atom) :-
    !,
    random_member(X, Inputs),
    random_member(Name, [p, q, r, cat, dog, fox, p, q, r, cat, dog, fox, first]),
    Atom =.. [Name, X].
random_formula(Depth, Inputs, Formula) :-
    Less is Depth - 1,
    random_formula(Less, Inputs, A),
    random_between(0, Less, Other),
    random_formula(Other, Inputs, B),
    random_member(Formula, [(A, B), (A ; B), (A ==> B), (A <=> B), \+ A]).

random_rule(Largest, rule(Weight, Inputs, (Body ==> Head))) :-
    random_between(-8, 8, N),
    Weight is N * Largest / 8,
    random_member(Inputs-Anchor, [[X]-(p(X) ; cat(X)), [X, Y]-near(X, Y), [X, Y]-(\+ far(X, Y))]),
    random_formula(1, Inputs, Condition),
    Body = (Anchor, Condition),
    random_between(0, 2, Depth),
    random_formula(Depth, Inputs, Head).

rules_text(Rules, Text) :-
    with_output_to(string(Text),
                   forall(member(rule(W, _, (Body ==> Head)), Rules),
                          portray_clause((weight(W) :: (Body) ==> Head)))).

holds((A, B), World) :- !, holds(A, World), holds(B, World).
holds((A ; B), World) :- !, once(( holds(A, World) ; holds(B, World) )).
holds((A ==> B), World) :- !, holds((\+ A ; B), World).
holds((A <=> B), World) :- !, holds(((A ==> B), (B ==> A)), World).
holds(\+ A, World) :- !, \+ holds(A, World).
holds(Atom, World) :- memberchk(Atom, [first(x(0))|World]).

energy(Rules, World, Energy) :-
    aggregate_all(sum(W),
                  ( member(rule(W, Inputs, Formula), Rules), member(Inputs, [[x(0)], [x(1)], [x(0), x(1)]]),
                    holds(Formula, World)
                  ),
                  Energy).

worlds(Variables, Rules, Worlds) :-
    findall(world(World, Prior, Energy),
            ( foldl([Variable, Atom, P0, P]>>( member(Atom-Own, Variable), P is P0 * Own ), Variables, World, 1, Prior),
              energy(Rules, World, Energy)
            ),
            Worlds).

exact(Worlds, Formula, Probability) :-
    aggregate_all(r(sum(Mass), sum(Mass * Counts)),
                  ( member(world(World, Prior, Energy), Worlds), Mass is Prior * exp(Energy),
                    ( holds(Formula, World) -> Counts = 1 ; Counts = 0 )
                  ),
                  r(All, Part)),
    Probability is Part / All.

estimated(M, Variable, Estimated) :-
    findall(Atom-P, ( member(Atom-_, Variable), marginal(M:Atom, P, [method(mean_field)]) ), Estimated).

% At a fixed point, a logit is the network's plus the expected energy given that outcome.
is_fixed_point(Worlds, Prior, Estimate) :-
    findall(Atom-Logit,
            ( member(Atom-P, Prior),
              aggregate_all(r(sum(Mass * Energy), sum(Mass)), ( member(world(W, Mass, Energy), Worlds), memberchk(Atom, W) ), r(E, Z)),
              Logit is log(P) + E / Z
            ),
            Logits),
    softmax(Logits, Expected),
    assertion(maplist([_-A, _-B]>>( abs(A - B) < 2.0e-4 ), Expected, Estimate)).

rows([[2, 1, -1, 1, 0.5, 0, 1.5, 0.5], [1, -1, 2, 1, 0.5, -1, 0, 0]]).

with_rules(Extra, M, Goal) :-
    rows(Rows),
    fixed_program(Rows, Extra, Text),
    with_program(Text, M, Goal).

close_to(A, B) :- assertion(abs(A - B) < 1.0e-5).

sigmoid(Z, P) :- P is 1 / (1 + exp(-Z)).

:- begin_tests(concept_inference).

test(exact_answers_match_enumerated_worlds, forall(between(1, 15, Seed))) :-
    set_random(seed(Seed)),
    random_rows(Rows),
    findall(Rule, ( between(1, 4, _), random_rule(3, Rule) ), Rules),
    rules_text(Rules, Extra),
    fixed_program(Rows, Extra, Text),
    variables(Rows, Variables),
    worlds(Variables, Rules, Worlds),
    with_program(Text, M,
                 forall(member(Goal, [p(x(0)), dog(x(1)), near(x(0), x(1)), (q(x(1)), \+ cat(x(0)))]),
                        ( exact(Worlds, Goal, Expected),
                          prob(M:Goal, Found),
                          marginal(M:Goal, Marginal, [method(Method)]),
                          assertion(Method == exact),
                          close_to(Found, Expected),
                          close_to(Marginal, Expected)
                        ))).

test(mean_field_is_a_fixed_point, forall(between(101, 115, Seed))) :-
    set_random(seed(Seed)),
    random_rows(Rows),
    findall(Rule, ( between(1, 4, _), random_rule(1.5, Rule) ), Rules),
    rules_text(Rules, Extra),
    fixed_program(Rows, Extra, Text),
    variables(Rows, Priors),
    with_program(Text, M, maplist(estimated(M), Priors, Estimates)),
    worlds(Estimates, Rules, Worlds),
    maplist(is_fixed_point(Worlds), Priors, Estimates).

test(a_label_and_its_namesake_are_one_atom) :-
    with_rules(":- network(t, layers([slice(0, 3)])).
                nn(t, [X], K, [fox, cat, dog]) :: kind(X, K).
                weight(1) :: dog(X) ==> r(X).", M,
               ( prob(M:kind(x(0), dog), Label),
                 prob(M:dog(x(0)), Concept),
                 marginal(M:kind(x(0), dog), Estimate, [method(mean_field)]),
                 marginal(M:dog(x(0)), Same, [method(mean_field)])
               )),
    sigmoid(-1, R),
    Dog is exp(-1 + 0.5) * (R + (1 - R) / e),
    close_to(Label, Dog / (Dog + exp(2 + 0) + exp(1 + 1))),
    close_to(Concept, Label),
    close_to(Same, Estimate),
    assertion(abs(Estimate - Label) < 0.005).

test(a_label_pays_for_the_share_of_its_conditions_that_fail) :-
    with_rules(":- network(t, layers([slice(3, 2)])).
                nn(t, [X], K, [tiger, zebra]) :: animal(X, K).
                weight(4) :: p(X), \\+ q(X) ==> tiger(X).
                weight(3) :: r(X) ==> zebra(X).", M,
               prob(M:animal(x(0), tiger), Found)),
    maplist(sigmoid, [2, -1, -1], [P, NotQ, R]),
    Tiger is exp(1) * (P + (1 - P) * exp(-2)) * (NotQ + (1 - NotQ) * exp(-2)),
    close_to(Found, Tiger / (Tiger + exp(0.5) * (R + (1 - R) * exp(-3)))).

test(a_rule_corrects_a_prediction_and_is_its_evidence) :-
    with_rules("weight(3) :: p(X), near(X, Y) ==> dog(Y) ; fox(Y).
                weight(1) :: r(X), near(X, Y) ==> dog(Y).
                weight(1) :: q(X) ==> p(X).", M,
               ( assertion(M:cat(x(1))),
                 why(M:dog(x(1)), corrected(_, P, revised(cat(x(1)), _), [Best, Second])),
                 Best = evidence(Rule, Place, Score, Truth, Amount, Atoms),
                 marginal(M:dog(x(1)), Without, [without(Place)]),
                 what_if(\+ p(x(0)), marginal(M:dog(x(1)), Excused, [method(mean_field)])),
                 with_output_to(string(Printed), why(M:dog(x(1))))
               )),
    assertion(Rule == (p(x(0)), near(x(0), x(1)) ==> dog(x(1)) ; fox(x(1)))),
    Atoms = [_-Body, _-Near, _-Dog, _-Fox],
    close_to(Score, Body * Near * (Dog + Fox)),
    close_to(Truth, min(1, 1 - max(0, Body + Near - 1) + Dog + Fox)),
    close_to(Amount, 3 * Body * Near * (1 - Fox / (1 - Dog))),
    assertion(( arg(3, Second, Lower), Lower < Score )),
    assertion(( P > 0.5, Without < 0.5, Excused < 0.5 )),
    contains(Printed, ["near(x(0), x(1))", "truth"]).

test(a_new_rule_defines_a_class_at_once) :-
    with_rules("weight(2) :: p(X), q(X) ==> lion(X).", M,
               ( load_text(M, new_rule, "p(X), \\+ q(X), r(X) ==> tiger(X)."),
                 assertion(( M:tiger(x(1)), \+ M:tiger(x(0)) )),
                 prob(M:tiger(x(1)), Tiger),
                 prob(M:lion(x(0)), Lion),
                 findall(Class-Score, recognise(x(1), Class, Score), [tiger-Lift, lion-_]),
                 what_if(q(x(1)), once(recognise(x(1), Then, _))),
                 why(M:tiger(x(1)), corrected(_, _, predicted, [evidence(_, _, Product, Truth, _, [_, _, _])]))
               )),
    maplist(sigmoid, [1, 2], [One, Two]),
    close_to(Tiger, One * One * Two),
    close_to(Lion, Two * One * Two),
    close_to(Product, Tiger),
    close_to(Truth, One + One + Two - 2),
    close_to(Lift, 2 * Tiger ** (1 / 3)),
    assertion(Then == lion).

test(a_rule_typed_at_the_toplevel_is_explained) :-
    rows(Rows),
    fixed_program(Rows, "", Text),
    in_scratch(( write_file('kb.pl', Text),
                 process_create(hunch_bin(hunch), ['kb.pl'], [stdin(pipe(In)), stdout(pipe(Out)), stderr(null)]),
                 format(In, "[user].~np(X), q(X) ==> lion(X).~nend_of_file.~nwhy(lion(x(0))).~n", []),
                 close(In),
                 read_string(Out, _, Printed),
                 close(Out)
               )),
    contains(Printed, ["==>lion(x(0))", "% user:", "q(x(0))   0.731\n", "true."]).

test(length_does_not_decide) :-
    with_rules("q(X) ==> short(X).  p(X), q(X), \\+ r(X), p(X) ==> long(X).", M,
               ( once(recognise(x(0), Best, _)), prob(M:short(x(0)), Short), prob(M:long(x(0)), Long) )),
    assertion(( Best == long, Short > Long )).

test(reloading_keeps_concepts_and_classes) :-
    rows(Rows),
    fixed_program(Rows, "p(X), q(X) ==> lion(X).", Text),
    with_program(Text, M, ( load_text(M, M, Text), findall(x, M:lion(x(0)), [x]), findall(C, recognise(x(0), C, _), [lion]) )).

test(bad_rule, forall(member(Extra-Goal-Parts,
        [ "p(X), winged(X) ==> bat(X)." - recognise(x(0), _, _) - [":10:", "winged/1", "neither a concept"],
          "weight(1) :: winged(X), q(X) ==> p(X)." - prob(p(x(0)), _) - [":10:", "winged/1"],
          ":- network(n, layers([linear(2)])). :- concepts(n, [s/1, t/1]).\ns(X), p(X) ==> bat(X)."
            - recognise(x(0), _, _) - [":11:", "s/1", "has not been trained"],
          ":- network(n, layers([linear(3)])). :- concepts(n, [s/1, t/1])." - s(x(0)) - ["3 outputs", "2 concepts"],
          "" - p([1, 2]) - ["network a", "needs at least 3 features"],
          "weight(1) :: p(X) ==> exists(Y, near(X, Y))." - prob(p(x(0)), _) - ["exists/2"],
          "weight(1) :: p(X), _ > 1 ==> q(X)." - prob(p(x(0)), _) - [":10:", "instantiated"],
          "nn(a, [X], K, [cat, dog, owl]) :: kind(X, K)." - prob(p(x(0)), _) - ["network b", "all these labels"]
        ]))) :-
    with_rules(Extra, M, raises(M:Goal, Parts)).

test(bad_declaration, forall(member(Extra-Parts,
        [ ":- concepts(a, [ground/1])." - ["ground/1", "defined already"],
          ":- concepts(a, [s/1, t/2])." - ["one arity"],
          "weight(1) :: s(X) ==> p(X). :- concepts(a, [s/1])." - ["s/1", "before the rule"],
          "p(X) ==> q(X)." - ["weight(W)"]
        ]))) :-
    raises(with_rules(Extra, _, true), Parts).

:- end_tests(concept_inference).

% Eight classes, one for each combination of three attributes, which are the signs of a noisy row.
animal_program(Extra, Text) :-
    set_random(seed(1)),
    findall(Row, ( between(0, 799, N), findall(V, ( member(Bit, [1, 2, 4]), V is sign(N /\ Bit) * 2 - 1.4 + 0.8 * random_float ), Row) ),
            Rows),
    format(string(Text),
           ":- dataset(x, rows(Row, member(Row, ~q))).
            :- network(features, layers([linear(16)])).
            example(x(N), Class) :- between(0, 799, N), Code is N mod 8, atom_concat(c, Code, Class).
            ~s", [Rows, Extra]).

animal_table(table(Classes, [p, q, r], Rows)) :-
    findall(Class-Row,
            ( between(0, 7, Code), atom_concat(c, Code, Class), findall(V, ( member(Bit, [1, 2, 4]), V is sign(Code /\ Bit) ), Row) ),
            Pairs),
    pairs_keys_values(Pairs, Classes, Rows).

with_animals(M, Goal) :-
    source_path('kb/animals.pl', Animals),
    format(string(Include), ":- include(~q).", [Animals]),
    animal_program(Include, Text),
    animal_table(Table),
    gensym(rules, File),
    with_program(Text, M, ( M:define_animals(Table, File, []), Goal )).

:- meta_predicate vem(0, 0, +).

vem(Goal, Examples, Options) :-
    append(Options, [method(vem), epochs(10), learning_rate(0.02), progress(false)], All),
    train(Goal, Examples, All).

:- begin_tests(variational_em).

% The attributes are independent among the seen classes, so a linear network can't mistake one for another.
test(unseen_classes_are_recognised_by_a_saved_model) :-
    animal_program(":- network(task, on(features, layers([linear(4)]))).
                    :- network(attributes, on(features, layers([linear(3)]))).
                    nn(task, [X], C, [c0, c3, c5, c6]) :: animal(X, C).
                    :- concepts(attributes, [p/1, q/1, r/1]).
                    weight(t(2)) :: \\+ p(X), \\+ q(X), \\+ r(X) ==> c0(X).
                    weight(t(2)) :: p(X), q(X), \\+ r(X) ==> c3(X).
                    weight(t(2)) :: p(X), \\+ q(X), r(X) ==> c5(X).
                    weight(t(2)) :: \\+ p(X), q(X), r(X) ==> c6(X).", Text),
    in_scratch(
        ( with_program(Text, M, ( vem(M:animal(X, C), ( member(C, [c0, c3, c5, c6]), M:example(X, C) ), []),
                                  findall(W, rule_weight(_, W), Weights),
                                  save_model(model)
                                )),
          with_program(Text, N, ( load_text(N, added, "weight(t(1)) :: p(X), q(X), r(X) ==> c7(X).
                                                       p(X), \\+ q(X), \\+ r(X) ==> c1(X)."),
                                  load_model(model),
                                  findall(W, rule_weight(_, W), Loaded),
                                  accuracy(once(recognise(X, C, _)), C, ( member(C, [c1, c7]), N:example(X, C) ), Share)
                                ))
        )),
    assertion(Share > 0.95),
    assertion(( Weights = [First|_], First > 2.05 )),
    assertion(append(Weights, [1.0], Loaded)).

test(unlabelled_examples_teach_the_task_network) :-
    with_animals(M, ( vem(M:animal(X, C), ( M:example(X, C), \+ memberchk(C, [c3, c4]) ), []),
                      Test = accuracy(M:animal(X, C), C, ( member(C, [c3, c4]), M:example(X, C) )),
                      call(Test, Before),
                      train(( M:animal(X, K), memberchk(K, [c3, c4]) ), ( member(C, [c3, c4]), M:example(X, C) ),
                            [ labelled(M:animal(X, C), ( M:example(X, C), \+ memberchk(C, [c3, c4]) )), balance(true),
                              method(vem), epochs(10), learning_rate(0.02), progress(false)
                            ]),
                      call(Test, After)
                    )),
    assertion(( Before < 0.1, After > 0.9 )).

test(without_logic_concepts_stay_untrained) :-
    with_animals(M, ( vem(M:animal(X, C), M:example(X, C), [beta(0), gamma(0)]),
                      accuracy(M:animal(X, C), C, M:example(X, C), Share),
                      raises(recognise(x(0), _, _), ["attribute_net", "has not been trained"])
                    )),
    assertion(Share > 0.95).

test(a_rule_teaches_a_concept_that_has_no_labels) :-
    animal_program(":- network(n, on(features, layers([linear(3)]))).
                    :- concepts(n, [p/1, twin/1, idle/1]).
                    weight(3) :: p(X) <=> twin(X).
                    known(x(N), Goal) :- between(0, 399, N), ( N mod 2 =:= 1 -> Goal = p(x(N)) ; Goal = (\\+ p(x(N))) ).", Text),
    with_program(Text, M,
                 ( vem(M:Goal, M:known(_, Goal), []),
                   aggregate_all(count, ( between(400, 799, N), ( M:twin(x(N)) -> N mod 2 =:= 1 ; N mod 2 =:= 0 ) ), Right),
                   load_text(M, added, "idle(X) ==> lazy(X)."),
                   raises(recognise(x(0), _, _), ["idle/1", "has not been trained"])
                 )),
    assertion(Right > 390).

% With fair networks, p ==> q of weight W makes the world (p, not q) exp(W) times rarer than each of the others.
test(known_weights_are_recovered) :-
    with_program(":- network(fair, layers([slice(0, 2)])).
                  :- concepts(fair, [p/1, q/1]).
                  weight(t(0)) :: p(X) ==> q(X).
                  weight(t(0)) :: q(X) ==> bright(X).
                  world((P, Q, Bright)) :-
                      X = [0, 0],
                      member(P-Q-Count, [p(X)-q(X)-40, (\\+ p(X))-q(X)-40, (\\+ p(X))-(\\+ q(X))-40, p(X)-(\\+ q(X))-10]),
                      between(1, Count, N),
                      ( Q = q(_), N mod 4 > 0 -> Bright = bright(X) ; Bright = (\\+ bright(X)) ).", M,
                 ( vem(M:Goal, M:world(Goal), [epochs(400), batch(130), prior(1000)]),
                   findall(W, rule_weight(_, W), [Implication, Definition])
                 )),
    assertion(abs(Implication - log(4)) < 0.02),
    assertion(abs(Definition - log(3)) < 0.02).

test(unknown_atoms_take_part) :-
    animal_program(":- network(n, on(features, layers([linear(2)]))).
                    :- concepts(n, [p/1, q/1]).
                    :- unknown(odd(picture)).
                    picture(x(N)) :- between(0, 99, N).
                    weight(t(2)) :: p(X) <=> odd(X).
                    known(Goal) :- picture(x(N)), ( N mod 2 =:= 1 -> Goal = odd(x(N)) ; Goal = (\\+ odd(x(N))) ).", Text),
    with_program(Text, M, ( vem(M:Goal, M:known(Goal), []), rule_weight(_, W), marginal(M:odd(x(1)), Odd), marginal(M:odd(x(2)), Even) )),
    assertion(( W > 2, Odd > 0.8, Even < 0.2 )).

test(digits_from_sums_and_then_longer_numbers) :-
    maplist(source_path, ['examples/addition/data', 'kb/digit_concepts.pl', 'examples/gbpgr/two_digits.pl'], [Data, Digits, Rule]),
    format(string(Text),
           ":- dataset(img, idx('~w/images-idx3-ubyte.gz')).
            :- dataset(lab, idx('~w/labels-idx1-ubyte.gz')).
            :- include(~q).
            :- include(~q).
            pair(N, img(I), img(J), S) :- I is 2 * N, J is I + 1, value(lab(I), A), value(lab(J), B), S is A + B.",
           [Data, Data, Digits, Rule]),
    with_program(Text, M,
                 ( vem(M:sum(X, Y, S), ( between(0, 1999, N), M:pair(N, X, Y, S) ), [epochs(6), learning_rate(0.003)]),
                   accuracy(M:corrected_sum(X, Y, S), S, ( between(2000, 2199, N), M:pair(N, X, Y, S) ), Sums),
                   accuracy(M:two_digit_sum([A, B], [C, D], S), S,
                            ( between(2000, 2199, N), K is N + 200, M:pair(N, A, C, T), M:pair(K, B, D, U), S is 10 * T + U ),
                            Transfer)
                 )),
    assertion(( Sums > 0.88, Transfer > 0.78 )).

test(the_same_seed_gives_the_same_model) :-
    findall(P-W,
            ( between(1, 2, _),
              in_scratch(with_animals(M, ( vem(M:animal(X, C), M:example(X, C), [epochs(1)]),
                                           once(recognise(x(0), _, P)),
                                           once(rule_weight(_, W))
                                         )))
            ),
            [One, Other]),
    assertion(One == Other).

:- end_tests(variational_em).

built(Build, File, Text) :-
    call(Build),
    read_file_to_string(File, Text, []).

:- begin_tests(rule_builders).

test(attribute_tables_as_people_save_them,
     forall(member(Matrix, ["1 0\n0 -1\n", "\uFEFF1\t0\r\n\r\n0\t-1\r\n", "80,5;2\r3;-1\r;\r", "1,0\n0,-1"]))) :-
    in_scratch(( write_file(classes, "  1\tgrizzly+bear\r\n  2\tSeal\r\n"),
                 write_file(attributes, "furry\nground\n\n"),
                 write_file(matrix, Matrix),
                 built(attribute_rules(files(classes, attributes, matrix), out, [network(n), weight(3)]), out, Text)
               )),
    contains(Text, [ "concepts(n, [\n    furry/1, ground_/1])",
                     "weight(t(3)) ::\n    furry(X), \\+ ground_(X)\n    ==> grizzly_bear(X).",
                     "\n    \\+ furry(X)\n    ==> seal(X)."
                   ]).

test(unsure_attributes_are_left_out) :-
    in_scratch(built(attribute_rules(table([seal], [wet, grey, tall], [[80, 20, 5]]), out, [threshold(10-35)]), out, Text)),
    contains(Text, ["    wet(X), \\+ tall(X)\n"]).

test(bad_table, forall(member(Matrix-Parts, [ "1 0\n" - ["matrix has 1 rows", "classes names 2 classes"],
                                              "1 0\n\n1\n" - ["matrix:3:", "seal has 1 numbers"],
                                              "1 0\n1 yes\n" - ["matrix:2:", "yes"]
                                            ]))) :-
    in_scratch(( write_file(classes, "bear\nseal\n"), write_file(attributes, "furry\nwet\n"), write_file(matrix, Matrix),
                 raises(attribute_rules(files(classes, attributes, matrix), out, []), Parts),
                 assertion(\+ exists_file(out))
               )).

test(relationships) :-
    Triples = [laptop-'next to'-mouse, laptop-'next to'-keyboard, laptop-'next to'-keyboard, laptop-on-'table\'). :- halt. %'],
    in_scratch(built(relationship_rules(T, member(T, Triples), out, [subjects(true)]), out, Text)),
    contains(Text, [ ":: laptop(X), next_to(X, Y) ==> keyboard(Y) ; mouse(Y).",
                     ":: laptop(X), on(X, Y) ==> table_halt(Y).",
                     ":: laptop(X) ==> next_to(X, Y) ; on(X, Y)."
                   ]).

test(recall) :-
    source_path('examples/gbpgr/recall.pl', File),
    use_module(File),
    Left = [0, 0, 4, 4], Right = [6, 0, 10, 4], Sliver = [9, 0, 10, 4],
    Truths = [triple(a, on, b, Left, Right), triple(a, on, b, Left, Right), triple(a, by, b, Left, Right)],
    Exact = [[0.9-triple(a, on, b, Left, Right), 0.1-triple(a, by, b, Left, Right)]],
    Loose = [[0.9-triple(a, on, b, Left, Sliver)]],
    findall(Found,
            ( member(Task-K-Top-Candidates,
                     [predicate-1-50-Exact, predicate-70-50-Exact, predicate-70-1-Exact, phrase-1-50-Loose, relationship-1-50-Loose]),
              recall:recalled(Task, K, Top, Truths, Candidates, Found)
            ),
            Counts),
    assertion(Counts == [1, 2, 1, 1, 0]).

:- end_tests(rule_builders).
