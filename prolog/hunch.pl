:- module(hunch,
          [ op(950, xfx, ::),
            op(950, xfx, ::\+),
            op(1200, xfx, <-),
            op(1180, xfx, ==>),
            op(1180, xfx, <=>),
            op(900, fy, not)
          ]).

/** <module> Logic programming with neural predicates

A choice is a ground neural call, probabilistic fact or annotated disjunction, and a world gives each choice one
outcome. The probability of a goal is the weight of the worlds in which ordinary Prolog proves it. A plain call sees
each choice at its likeliest outcome.

```
:- dataset(img, idx('images-idx3-ubyte.gz')).
:- network(digit_net, lenet(10)).

nn(digit_net, [X], D, [0,1,2,3,4,5,6,7,8,9]) :: digit(X, D).
addition(X, Y, Sum) :- digit(X, A), digit(Y, B), Sum is A + B.
```
*/

:- use_module(hunch/messages, []).
:- reexport(hunch/markov,               % before syntax.pl, which would take a weight for a probability
            [marginal/2, marginal/3, most_probable/2, learn_weights/1, rule_weight/2, list_rules/0]).
:- reexport(hunch/syntax, [(::)/2]).
:- reexport(hunch/declarations, [dataset/2, dataset/3, dataset_size/2, network/2, value/2]).
:- reexport(hunch/concepts, [concepts/2, concepts/3, recognise/3]).
:- reexport(hunch/declarations, [csv_facts/2, csv_facts/3, network/3, row_file/2, row_folder/2]).
:- reexport(hunch/inference, [prob/2, prob/3, abduce/3, bounds/3, bounds/4]).
:- reexport(hunch/gabl/kb,
            [ ground_kb/1, ground_kb/2, ground_kb/3, distance/4, distance/5, ranked_entries/5, abduction_threshold/3,
              abduced_accuracy/4, ground_kb_property/2
            ]).
:- reexport(hunch/why, [why/1, why/2, why_not/1, why_not/2, what_if/2, save_explanation/2]).
:- reexport(hunch/train, [train/3, accuracy/4]).
:- reexport(hunch/model, [save_model/1, load_model/1, save_weights/2]).

:- autoload(library(help), [help/1]).

%!  overview is det.
%
%   Shows this text, as help(hunch) does. Ask for more with help(prob/2), help(train) and so on.
%
%     - Declaring: dataset/2, network/2, csv_facts/2, ground_kb/2, concepts/2
%     - Asking: prob/2, abduce/3, bounds/3, marginal/2, most_probable/2, distance/4, recognise/3, value/2
%     - Explaining: why/1, why_not/1, what_if/2, save_explanation/2
%     - Learning: train/3, accuracy/4, learn_weights/1, save_model/1, load_model/1

overview :-
    help(hunch).
