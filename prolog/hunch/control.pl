:- module(hunch_control,
          [ first/7,                    % +Owner, +Exported, +Code, +Context, +Conditions, -Branch, -Formula
            replayed/6,                 % +Owner, +Term, +Code, +Context, +Conditions0, -Conditions
            attempted/7,                % +Owner, +Term, +Code, +Replay, +Context, +Conditions0, -Conditions
            symbolic_answers/5,         % +Owner, +Variables, +Code, +Context, -Answers
            replay_answers/6,           % +Owner, +Variables, +Code, +Context, +Effects, -Answers
            note_cut/2,                 % +Cuts, +Formula
            uncut/3,                    % +Cuts, +Conditions0, -Conditions
            pass_signal/1               % @Ball
          ]).

/** <module> Control constructs over uncertain goals

Whether a goal has a solution is a formula, so negation and ground conditions are solved for all worlds at once. What
depends on the order or the number of solutions is replayed: run as Prolog would, once for each region of worlds that
it can tell apart. Either way the result is a list of answers, `Packed-Formula`.
*/

:- set_prolog_flag(optimise, true).

:- use_module(core).
:- use_module(context).
:- autoload(library(lists), [append/3, member/2]).

:- meta_predicate collect(+, +, 1, +, -).

%!  first(+Owner, +Exported, +Code, +Context, +Conditions, -Branch, -Formula) is nondet.
%
%   The condition of an if-then-else. Branch is `then` where Formula holds and the first solution of Code has bound
%   Exported so, and `else` where there is no solution.

first(Owner, Exported, Code, Context, Conditions, Branch, Formula) :-
    (   replaying(Context)
    ->  Formula = 0,
        branch(Code, Context, Branch)
    ;   ground(Exported)
    ->  with_mode(Context, tabled, Inner),
        solvable(Owner, Code, Inner, Solvable),
        (   Branch = then,
            Formula = Solvable
        ;   Branch = else,
            Formula is Solvable xor 1
        ),
        Formula =\= 1
    ;   term_variables(Exported, Variables),
        effects(Context, Conditions, Effects),
        Test = code(Inner, [], hunch_control:branch(Code, Inner, Branch)),
        replay_answers(Owner, [Branch|Variables], Test, Context, Effects, Answers),
        member(Packed-Formula, Answers),
        unpack(Packed, [Branch|Variables])
    ).

branch(Code, Context, Branch) :-
    with_demand(Context, some, Inner),
    (   run(Code, Inner, _)
    ->  Branch = then
    ;   Branch = else
    ).

% After a read from an incomplete table, more derivations may follow. So an atom without any is not yet false.
solvable(Owner, Code, Context, Formula) :-
    arg(1, Context, Grounding),
    incomplete_reads(Grounding, Reads),
    new_atom(Grounding, Owner, Atom),
    (   \+ ( run(Code, Context, Conditions),
             derive(Grounding, Atom, Conditions),
             Conditions == []
           ),
        \+ incomplete_reads(Grounding, Reads)
    ->  Formula = Atom
    ;   simplified(Grounding, Atom, Formula)
    ).

effects(Context, Conditions, Effects) :-
    (   arg(4, Context, top),
        Conditions == []
    ->  Effects = allowed
    ;   Effects = forbidden
    ).

%!  replayed(+Owner, +Term, +Code, +Context, +Conditions0, -Conditions) is nondet.
%
%   Runs Code by replay, for the bindings of the variables in Term.

replayed(Owner, Term, Code, Context, Conditions0, Conditions) :-
    (   replaying(Context)
    ->  with_demand(Context, some, Inner),
        run(Code, Inner, _),
        Conditions = Conditions0
    ;   term_variables(Term, Variables),
        effects(Context, Conditions0, Effects),
        replay_answers(Owner, Variables, Code, Context, Effects, Answers),
        continue(Answers, Variables, Context, Conditions0, Conditions)
    ).

continue(Answers, Variables, Context, Conditions0, Conditions) :-
    (   arg(4, Context, listing)
    ->  throw(hunch_signal(merged))             % equal answers have been merged, so their number is lost
    ;   member(Packed-Formula, Answers),
        unpack(Packed, Variables),
        assume(Formula, Context, Conditions0, Conditions)
    ).

%!  attempted(+Owner, +Term, +Code, +Replay, +Context, +Conditions0, -Conditions) is nondet.
%
%   For catch/3. If Code raises nothing in any world, the catch does not matter. Otherwise Replay is replayed.

attempted(Owner, Term, Code, Replay, Context, Conditions0, Conditions) :-
    term_variables(Term, Variables),
    (   \+ replaying(Context),
        with_mode(Context, tabled, Inner),
        catch(abandoning_tables(Inner, symbolic_answers(Owner, Variables, Code, Inner, Answers)),
              Ball,
              ( ( Ball = hunch_signal(raise(_)) -> true ; pass_signal(Ball) ), fail ))
    ->  continue(Answers, Variables, Context, Conditions0, Conditions)
    ;   replayed(Owner, Term, Replay, Context, Conditions0, Conditions)
    ).

%!  pass_signal(@Ball) is det.
%
%   Throws Ball again if it is no exception of the user's program.

pass_signal(Ball) :-
    (   ( Ball = hunch_signal(_) ; Ball == time_limit_exceeded ; Ball = time_limit_exceeded(_) ; Ball == '$aborted' )
    ->  throw(Ball)
    ;   true
    ).

%!  symbolic_answers(+Owner, +Variables, +Code, +Context, -Answers) is det.

symbolic_answers(Owner, Variables, Code, Context, Answers) :-
    (   Variables == []
    ->  solvable(Owner, Code, Context, Formula),
        Answers = [[]-Formula]
    ;   collect(Owner, Variables, run(Code, Context), Context, Answers)
    ).

%!  replay_answers(+Owner, +Variables, +Code, +Context, +Effects, -Answers) is det.
%
%   When a predicate is found to recur, the replay starts again with that predicate tabled.

replay_answers(Owner, Variables, Code, Context, Effects, Answers) :-
    with_mode(Context, replay(Effects), Inner),
    replay_until_done(Owner, Variables, Code, Inner, Answers).

replay_until_done(Owner, Variables, Code, Context, Answers) :-
    Context = context(Grounding, Memo, Kind, Mode, loop(Tabled, _, _, _)),
    catch(setup_call_cleanup(replay_begin(Grounding),
                             collect(Owner, Variables, region_solution(Owner, Variables, Code, Context), Context, Answers),
                             replay_end(Grounding)),
          hunch_signal(recurs(Recurring)),
          true),
    (   var(Recurring)
    ->  true
    ;   Again = context(Grounding, Memo, Kind, Mode, loop([Recurring|Tabled], 0, none, some)),
        replay_until_done(Owner, Variables, Code, Again, Answers)
    ).

region_solution(Owner, Variables, Code, Context, Region) :-
    Context = context(Grounding, Memo, _, replay(Effects), _),
    (   Effects == allowed,
        trie_delete(Memo, effect, _)
    ->  true
    ;   true
    ),
    each_region(Owner, Context),
    (   Variables == []
    ->  once(run(Code, Context, _))
    ;   run(Code, Context, _)
    ),
    replay_region(Grounding, Region).

each_region(_, _).
each_region(Owner, Context) :-
    Context = context(Grounding, Memo, _, replay(Effects), _),
    replay_next(Grounding),
    (   Effects == allowed,
        trie_lookup(Memo, effect, Error)
    ->  throw(hunch_signal(raise(Error)))       % the next run would repeat it
    ;   spend(Grounding, Owner, 10)
    ),
    each_region(Owner, Context).

collect(Owner, Variables, Generator, Context, Answers) :-
    arg(1, Context, Grounding),
    setup_call_cleanup(trie_new(Seen),
                       findall(Packed-Atom,
                               ( call(Generator, Conditions),
                                 pack(Variables, Packed),
                                 first_derivation(Grounding, Owner, Seen, Packed, Conditions, Atom)
                               ),
                               Atoms),
                       trie_destroy(Seen)),
    simplify_all(Atoms, Grounding, Answers).

first_derivation(Grounding, Owner, Seen, Packed, Conditions, Atom) :-
    (   trie_lookup(Seen, Packed, Known)
    ->  derive(Grounding, Known, Conditions),
        fail
    ;   spend_on_term(Grounding, Owner, Packed),
        new_atom(Grounding, Owner, Atom),
        trie_insert(Seen, Packed, Atom),
        derive(Grounding, Atom, Conditions)
    ).

simplify_all([], _, []).
simplify_all([Packed-Atom|Atoms], Grounding, [Packed-Formula|Answers]) :-
    simplified(Grounding, Atom, Formula),
    simplify_all(Atoms, Grounding, Answers).

%!  note_cut(+Cuts, +Formula) is det.
%!  uncut(+Cuts, +Conditions0, -Conditions) is det.
%
%   A cut that only some worlds reach can't remove the later clauses. It is noted in Cuts, which lasts for one call,
%   and they run under its negation.

note_cut(Cuts, Formula) :-
    arg(1, Cuts, Formulas),
    Negation is Formula xor 1,
    nb_setarg(1, Cuts, [Negation|Formulas]).

uncut(cuts(Formulas), Conditions0, Conditions) :-
    append(Formulas, Conditions0, Conditions).
