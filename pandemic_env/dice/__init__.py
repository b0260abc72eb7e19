"""The dice game, Pandemic: The Cure, with Experimental Meds. Many of its parts are stand-ins."""
