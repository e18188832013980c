:- module(hunch_inference,
          [ prob/2,                     % :Goal, -Probability
            prob/3,                     % :Goal, :Given, -Probability
            abduce/3,                   % :Goal, -Outcomes, -Probability
            bounds/3,                   % :Goal, -Lower, -Upper
            bounds/4,                   % :Goal, -Lower, -Upper, :Options
            assignment/3,               % :Goal, -Assignment, -Probability
            ask_choices/4,              % +Goal, -Plan, -Rows, -Key
            read_assignment/4           % +Key, +Number, +Values, -Assignment
          ]).

/** <module> Probabilities, and the likeliest ways for a goal to hold
*/

:- use_module(core).
:- use_module(choice, [outcome_term/4, readings_expected/0]).
:- use_module(context, [unpack/2]).
:- use_module(question).
:- use_module(syntax, [require_callable/1]).
:- autoload(bounds, [tighten/4]).
:- autoload(library(apply), [exclude/3, include/3, maplist/3, maplist/4]).
:- autoload('gabl/decode', [searched/2, searched_assignment/3, searched_probability/2]).
:- autoload(library(lists), [member/2, nth0/3]).
:- autoload(library(occurs), [sub_var/2]).
:- autoload(library(pairs), [pairs_values/2]).

:- meta_predicate
    prob(0, -),
    prob(0, 0, -),
    abduce(0, -, -),
    bounds(0, -, -),
    bounds(0, -, -, :),
    assignment(0, -, -).

%!  prob(:Goal, -Probability:float) is nondet.
%
%   Each answer of Goal with its exact probability given the program's evidence, likeliest first. A ground goal always
%   has one answer, if only with probability 0.

prob(Goal, Probability) :-
    conditional(Goal, user:true, Probability).

%!  prob(:Goal, :Given, -Probability:float) is nondet.
%
%   As prob/2, in the worlds where Given holds. A variable that the two share ranges over the answers of Given.

prob(Goal, Given, Probability) :-
    term_variables(Given, Variables),
    include(occurs_in(Goal), Variables, Shared),
    (   Shared == []
    ->  conditional(Goal, Given, Probability)
    ;   findall(Shared, prob(Given, _), Found),
        sort(Found, Instances),
        findall(P-Goal, ( member(Shared, Instances), conditional(Goal, Given, P) ), Answers),
        sort(1, @>=, Answers, Ranked),
        member(Probability-Goal, Ranked)
    ).

occurs_in(Term, Variable) :-
    sub_var(Variable, Term).

conditional(Goal, _:Given, Probability) :-
    readings_expected,
    Given == true,
    searched(Goal, Search),
    !,
    searched_probability(Search, Probability).
conditional(Goal, Given, Probability) :-
    ask(weigh, Goal, Given, Program, question(Plan, Answers, _), Rows),
    plan_probabilities(Program, Plan, Rows, Ranked),
    term_variables(Goal, Variables),
    (   Ranked == []
    ->  Variables == [],
        Probability = 0.0
    ;   filled(Rows, Answers, Bindings),
        member(Number-Probability, Ranked),
        arg(Number, Bindings, Packed),
        unpack(Packed, Variables)
    ).

ask(Purpose, Goal, Given, Program, Question, Rows) :-
    Goal = _:Body,
    require_callable(Body),
    refresh,
    current_program(Program),
    question(Purpose, Goal, Given, Question, Rows).

%!  bounds(:Goal, -Lower:float, -Upper:float) is det.
%!  bounds(:Goal, -Lower:float, -Upper:float, :Options:list) is det.
%
%   Bounds on the probability that Goal has a solution, tightened until they meet or an option ends the work:
%
%     - time_limit(Seconds)
%       The default is 10.
%     - gap(Difference)
%     - monitor(:Closure)
%       Called with each better pair of bounds, and may fail.

bounds(Goal, Lower, Upper) :-
    bounds(Goal, Lower, Upper, []).

bounds(Goal, Lower, Upper, Options) :-
    tighten(Goal, Options, Lower, Upper).

%!  abduce(:Goal, -Outcomes:list, -Probability:float) is nondet.
%
%   Each assignment that makes Goal true, likeliest first and found only when it is asked for. Outcomes has one term
%   for each choice that the truth of Goal or of the evidence depends on.

abduce(Goal, Outcomes, Probability) :-
    assignment(Goal, Assignment, Probability),
    maplist(assigned_term, Assignment, Outcomes).

assigned_term(outcome(Id, Variables, Index), Term) :-
    outcome_term(Id, Variables, Index, Term).

%!  assignment(:Goal, -Assignment:list, -Probability:float) is nondet.
%
%   As abduce/3, with `outcome(Id, Variables, Index)` for each choice, in the order in which grounding met them.

assignment(Goal, Assignment, Probability) :-
    readings_expected,
    searched(Goal, Search),
    !,
    searched_assignment(Search, Assignment, Probability).
assignment(Goal, Assignment, Probability) :-
    ask_choices(Goal, Plan, Rows, Key),
    current_program(Program),
    setup_call_cleanup(search_new(Program, Plan, Rows, Search),
                       found(Search, Number, Values, Probability),
                       release(Search)),
    read_assignment(Key, Number, Values, Assignment).

%!  ask_choices(+Goal, -Plan, -Rows:list, -Key) is det.
%!  read_assignment(+Key, +Number:integer, +Values:list, -Assignment:list) is semidet.
%
%   Key is `key(Variables, Bindings, Choices)`. It turns what a search of the plan finds, the Number of an answer and a
%   value for each of Choices, into a binding of Goal and an assignment.

ask_choices(Goal, Plan, Rows, key(Variables, Bindings, Choices)) :-
    ask(ask, Goal, user:true, _, question(Plan, Answers, Choices0), Rows),
    filled(Rows, Answers-Choices0, Bindings-Choices),
    term_variables(Goal, Variables).

read_assignment(key(Variables, Bindings, Choices), Number, Values, Assignment) :-
    arg(Number, Bindings, Packed),
    unpack(Packed, Variables),
    maplist(assigned, Choices, Values, Keyed),
    keysort(Keyed, Sorted),
    pairs_values(Sorted, All),
    exclude(is_rule_coin, All, Assignment).

% These carry the weights of rules, and follow from the other outcomes.
is_rule_coin(outcome(rule_coin, _, _)).

found(Search, Number, Values, Probability) :-
    repeat,
    (   search_next(Search, Number0, Values0, Probability0)
    ->  Number-Values-Probability = Number0-Values0-Probability0
    ;   !,
        fail
    ).

assigned(choice(Variable, Id, Variables, Indices), Value, Variable-outcome(Id, Variables, Index)) :-
    nth0(Value, Indices, Index).
